// Writes shown.xlsb with SheetJS (`npm install xlsx`), since no Python library writes the format with its styles.
const XLSX = require("xlsx");

const book = XLSX.utils.book_new();
const shown = (v, z) => ({ t: "n", v, z });
const percents = [
  [shown(0.05, "0%"), shown(2, "0.0%"), shown(7, "General")],
  [shown(0.123456, "0.00%"), shown(0.5, '0.0"%"')],
];
XLSX.utils.book_append_sheet(book, XLSX.utils.aoa_to_sheet(percents), "percents");

const rows = XLSX.utils.aoa_to_sheet([["header"], ["filtered"], ["shown"], ["folded"], ["hidden"]]);
rows["!rows"] = [{}, { hidden: true }, {}, { hidden: true, level: 1 }, { hidden: true }];
rows["!autofilter"] = { ref: "A1:A3" };
XLSX.utils.book_append_sheet(book, rows, "rows");

// SheetJS writes a filter with no condition. This one keeps "shown" in the first column.
const record = (kind, body = []) => [(kind & 0x7f) | 0x80, kind >> 7, body.length, ...body];
const condition = [
  record(163, [0, 0, 0, 0, 0, 0]),
  record(165, [0, 0, 0, 0, 0, 0, 0, 0]),
  record(167, [5, 0, 0, 0, ...Buffer.from("shown", "utf16le")]),
  record(166),
  record(164),
].flat();
const file = XLSX.CFB.read(XLSX.write(book, { bookType: "xlsb", type: "buffer" }), { type: "buffer" });
const part = XLSX.CFB.find(file, "/xl/worksheets/sheet2.bin");
const bytes = Buffer.from(part.content);
const end = bytes.lastIndexOf(Buffer.from(record(162)));
part.content = Buffer.concat([bytes.subarray(0, end), Buffer.from(condition), bytes.subarray(end)]);
part.size = part.content.length;
// With times, it writes two that disagree for each part.
file.FileIndex.forEach((entry) => delete entry.mt);
require("fs").writeFileSync(`${__dirname}/shown.xlsb`, XLSX.CFB.write(file, { fileType: "zip", type: "buffer", compression: true }));
