extends: bundled
name: {zh: 县域经济分析（含差距测度）, en: "County economy analysis, with a measure of inequality"}
