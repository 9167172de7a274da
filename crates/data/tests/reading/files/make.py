"""Writes the table that the tests call CLEAN in each binary format, with other people's writers.

Needs pandas, pyarrow, odfpy and xlwt.
"""

from pathlib import Path

import pandas as pd
import xlwt

HERE = Path(__file__).parent


def main() -> None:
    table = pd.DataFrame(
        {
            "code": ["00712", "00712", "10345", "10345"],
            "name": ["青岚店", "青岚店", "霁渚店", "霁渚店"],
            "year": [2020, 2021, 2020, 2021],
            "sales": [1234.5, 2000, 0.25, 7],
            "staff": [3, 4, None, 5],
        }
    )
    dated = table.assign(year=pd.to_datetime(table["year"].astype(str) + "-12-31").astype("datetime64[ns]"))
    dated.to_parquet(HERE / "snappy.parquet")
    table.astype({"sales": "float32"}).to_parquet(HERE / "zstd.parquet", compression="zstd")
    table.to_excel(HERE / "table.ods", index=False)

    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for down, row in enumerate([list(table.columns), *table.to_numpy().tolist()]):
        for across, cell in enumerate(row):
            sheet.write(down, across, None if pd.isna(cell) else cell)
    book.save(HERE / "table.xls")

    # Older formats hold bytes, which pandas will write only as Latin-1.
    gbk = table.assign(name=[name.encode("gbk").decode("latin-1") for name in table["name"]])
    gbk.to_stata(HERE / "114.dta", version=114, write_index=False, byteorder="big")
    gbk.to_stata(HERE / "117.dta", version=117, write_index=False, convert_strl=["code"])
    labelled = table.astype({"name": "category", "sales": "float32"}).rename(columns={"sales": "x1"})
    labelled.to_stata(HERE / "118.dta", version=118, write_index=False, variable_labels={"x1": "销售额"})
    dated.to_stata(
        HERE / "119.dta", version=119, write_index=False, convert_strl=["name"], convert_dates={"year": "td"}
    )


if __name__ == "__main__":
    main()
