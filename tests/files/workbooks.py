"""The smallest xlsx and ods files that hold given rows."""

import io
import zipfile
from html import escape

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return content.getvalue()


def xlsx(sheets, last_row=""):
    def cell(value, place):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return "" if value is None else f'<c r="{place}"><v>{value}</v></c>'

    parts, names, links = {}, "", ""
    for n, (name, rows) in enumerate(sheets.items(), 1):
        lines = "".join(
            f'<row r="{r}">{"".join(cell(v, f"{chr(65 + c)}{r}") for c, v in enumerate(row))}</row>'
            for r, row in enumerate(rows, 1)
        )
        sheet = f"worksheets/sheet{n}.xml"
        parts[f"xl/{sheet}"] = f"<worksheet><sheetData>{lines}{last_row}</sheetData></worksheet>"
        names += f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>'
        links += f'<Relationship Id="r{n}" Type="{OFFICE}/worksheet" Target="{sheet}"/>'
    book = f'<Relationship Id="r" Type="{OFFICE}/officeDocument" Target="xl/workbook.xml"/>'
    return zipped(
        parts
        | {
            "_rels/.rels": f"<Relationships>{book}</Relationships>",
            "xl/workbook.xml": f'<workbook xmlns:r="{OFFICE}"><sheets>{names}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        }
    )


def ods(rows, repeat_rows=1, repeat_cells=1):
    def cell(value):
        start = (
            f'<table:table-cell table:number-columns-repeated="{repeat_cells}" office:value-type='
        )
        if isinstance(value, str):
            return f'{start}"string"><text:p>{escape(value)}</text:p></table:table-cell>'
        return f'{start}"float" office:value="{value}"></table:table-cell>'

    start = f'<table:table-row table:number-rows-repeated="{repeat_rows}">'
    lines = "".join(f"{start}{''.join(map(cell, row))}</table:table-row>" for row in rows)
    table = f'<table:table table:name="Sheet">{lines}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{table}</office:document-content>",
        }
    )
