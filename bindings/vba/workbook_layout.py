"""The look of the four sheets. The macros find every cell by its name, never by its address."""

from openpyxl import Workbook
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Border, Font, PatternFill, Protection, Side
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.utils import absolute_coordinate, get_column_letter, quote_sheetname
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet

# Colours are alpha, red, green and blue.
BACKDROP = "FF171A22"
CARD = "FF252A36"
BUTTON = "FF444B5E"
MUTED = "FF9AA3B5"
LIGHT = "FFE9EDF5"
DARK = "FF22252E"

FONT = "Segoe UI"
PANEL_LEFT = 2
PANEL_COLS = 6
PANEL_COL_PIXELS = 46
BOARD_LEFT = PANEL_LEFT + PANEL_COLS + 1
SHEET_ROWS = 40
SHEET_COLS = BOARD_LEFT + 33
HIDDEN_COL = SHEET_COLS + 1


def solid(color: str) -> PatternFill:
    return PatternFill("solid", fgColor=color, bgColor=color)


def block(row: int, col: int, rows: int = 1, cols: int = 1) -> CellRange:
    return CellRange(min_row=row, min_col=col, max_row=row + rows - 1, max_col=col + cols - 1)


def panel(row: int, place: int = 0, of: int = 1, rows: int = 1) -> CellRange:
    """One `of` the equal parts of a row of the side panel."""
    cols = PANEL_COLS // of
    return block(row, PANEL_LEFT + place * cols, rows, cols)


class Page:
    """A sheet of square cells, with a panel on the left."""

    def __init__(self, book: Workbook, title: str, accent: str, cell_pixels: int) -> None:
        self.sheet: Worksheet = book.create_sheet(title)
        self.accent = accent
        self.sheet.sheet_properties.codeName = "Sheet" + title.replace(" ", "")
        self.sheet.sheet_properties.tabColor = accent
        self.sheet.sheet_view.showGridLines = False
        self.sheet.sheet_view.showRowColHeaders = False
        # No password: this only keeps a stray key from editing a cell while a clock runs.
        self.sheet.protection.sheet = True
        for row in range(1, SHEET_ROWS + 1):
            self.sheet.row_dimensions[row].height = cell_pixels * 0.75
        for col in range(1, SHEET_COLS + 1):
            pixels = PANEL_COL_PIXELS if 0 <= col - PANEL_LEFT < PANEL_COLS else cell_pixels
            # Widths count digits of the default font, which are 7 pixels wide.
            self.sheet.column_dimensions[get_column_letter(col)].width = pixels / 7
        self.sheet.column_dimensions[get_column_letter(HIDDEN_COL)].hidden = True
        self.hidden_cells = 0

        self.text(panel(2, rows=2), title, size=26, ink=accent, bold=True, align="left")
        self.text(panel(4), "Enable macros to play", "Status", size=11, ink=LIGHT, align="left")
        self.hidden("SavedGame")
        self.hidden("SpareGame")

    def name(self, name: str, area: CellRange) -> str:
        """Names cells for this sheet alone, and returns their address."""
        address = absolute_coordinate(area.coord)
        target = f"{quote_sheetname(self.sheet.title)}!{address}"
        self.sheet.defined_names[name] = DefinedName(name, attr_text=target)
        return address

    def hidden(self, name: str, value: int | None = None) -> str:
        """A cell in which the macros keep something. Returns its address."""
        self.hidden_cells += 1
        self.sheet.cell(self.hidden_cells, HIDDEN_COL, value)
        return self.name(name, block(self.hidden_cells, HIDDEN_COL))

    def text(
        self,
        area: CellRange,
        value: str | None = None,
        name: str | None = None,
        *,
        size: int = 10,
        ink: str = MUTED,
        fill: str = BACKDROP,
        bold: bool = False,
        align: str = "center",
        edges: Border | None = None,
        number_format: str = "General",
        locked: bool = True,
    ) -> None:
        """Merges `area` into one styled cell."""
        corner = block(area.min_row, area.min_col)
        cell = self.sheet.cell(area.min_row, area.min_col, value)
        cell.font = Font(name=FONT, size=size, color=ink, bold=bold)
        cell.fill = solid(fill)
        cell.alignment = Alignment(align, "center", wrap_text="\n" in (value or ""))
        cell.border = edges or Border()
        cell.number_format = number_format
        cell.protection = Protection(locked=locked)
        if area != corner:
            self.sheet.merge_cells(area.coord)
        if name:
            self.name(name, corner)

    def figures(self, **labels: str) -> None:
        """A row of cards, each a label above the number that has its name."""
        sides = Border(left=GAP, right=GAP)
        for place, (name, label) in enumerate(labels.items()):
            self.text(panel(5, place, len(labels)), label, size=9, fill=CARD, edges=sides)
            area = panel(6, place, len(labels), rows=2)
            self.text(area, None, name, size=22, ink=LIGHT, fill=CARD, bold=True, edges=sides)

    def buttons(self, **labels: str) -> None:
        """The row of buttons, of which the first stands out and the last gives a hint."""
        labels["Hint"] = "Hint"
        for place, (name, label) in enumerate(labels.items()):
            ink, fill = (LIGHT, BUTTON) if place else (DARK, self.accent)
            area = panel(9, place, len(labels))
            self.text(area, label, name, size=11, ink=ink, fill=fill, bold=True, edges=BOX)

    def choices(self, row: int, setting: str, **options: tuple[str, int]) -> None:
        """A row of buttons, lit where the hidden cell `setting` holds the button's number."""
        address = self.hidden(setting, next(iter(options.values()))[1])
        lit = DifferentialStyle(font=Font(color=DARK), fill=solid(LIGHT))
        for place, (name, (label, number)) in enumerate(options.items()):
            area = panel(row, place, len(options))
            self.text(area, label, name, ink=LIGHT, fill=BUTTON, edges=BOX)
            rule = Rule("expression", dxf=lit, formula=[f"{address}={number}"])
            self.sheet.conditional_formatting.add(area.coord, rule)

    def field(
        self, row: int, label: str, name: str, value: str | None = None, *, locked: bool = False
    ) -> None:
        """A labelled cell. It holds text, so that all 20 digits of a seed survive."""
        area = block(row, PANEL_LEFT + 2, cols=PANEL_COLS - 2)
        ink, fill = (LIGHT, CARD) if locked else (DARK, LIGHT)
        self.text(panel(row, of=3), label, align="left")
        self.text(
            area, value, name, ink=ink, fill=fill, edges=BOX, number_format="@", locked=locked
        )

    def footer(self, row: int, *help_lines: str) -> None:
        """The cells for the seed and the bot, and how to play."""
        self.field(row, "Seed", "Seed", locked=True)
        self.field(row + 1, "Type a seed", "TypedSeed")
        self.field(row + 2, "Hint bot", "TypedBot", "hint")
        self.field(row + 3, "Weights file", "TypedWeights")
        lines = [*help_lines, "Leave the seed blank for a fresh deal."]
        self.text(panel(row + 5, rows=len(lines)), "\n".join(lines), align="left")

    def tiles(self, name: str, area: CellRange, span: int = 1) -> None:
        """Room for a canvas, whose tiles are `span` cells a side."""
        gap = GAP if span > 1 else Side("medium", BACKDROP)
        edges = Border(gap, gap, gap, gap)
        for row in range(area.min_row, area.max_row + 1, span):
            for col in range(area.min_col, area.max_col + 1, span):
                self.text(block(row, col, span, span), size=12, bold=span > 1, edges=edges)
        self.name(name, area)


GAP = Side("thick", BACKDROP)
BOX = Border(GAP, GAP, GAP, GAP)


def add_2048(book: Workbook) -> None:
    page = Page(book, "2048", "FFF9C537", cell_pixels=28)
    page.figures(Score="SCORE", Moves="MOVES")
    page.buttons(NewGame="New game")
    page.footer(11, "The arrow keys slide the tiles. H hints.", "Equal tiles merge when they meet.")
    page.tiles("Board", block(2, BOARD_LEFT, 16, 16), span=4)


def add_samegame(book: Workbook) -> None:
    page = Page(book, "SameGame", "FF3DBB6C", cell_pixels=28)
    page.figures(Score="TOTAL", LastPoints="LAST MOVE")
    page.buttons(NewGame="New game")
    page.choices(11, "Side", Small=("10 x 10", 10), Middle=("14 x 14", 14), Large=("18 x 18", 18))
    page.choices(12, "Colors", Easy=("Easy", 3), Medium=("Medium", 4), Hard=("Hard", 5))
    page.footer(14, "Click two or more alike that touch.")
    page.tiles("Board", block(2, BOARD_LEFT, 18, 18))


def add_tetris(book: Workbook) -> None:
    page = Page(book, "Tetris", "FF3FD4E0", cell_pixels=24)
    page.figures(Score="SCORE")
    page.buttons(StartPause="Start", NewGame="New game")
    page.footer(
        11,
        "Left and Right move.",
        "Up turns anticlockwise.",
        "Down or Space drops.",
        "P pauses, and H hints.",
    )
    page.tiles("Board", block(2, BOARD_LEFT, 20, 10))
    page.text(block(2, BOARD_LEFT + 11, cols=4), "NEXT", size=9)
    page.tiles("NextPiece", block(3, BOARD_LEFT + 11, 2, 4))


def add_cross_clear(book: Workbook) -> None:
    page = Page(book, "Cross Clear", "FFFF8FCF", cell_pixels=28)
    page.figures(Level="LEVEL", Score="SCORE", WinningScore="TO WIN")
    page.buttons(StartPause="Start", NewGame="New game")
    page.footer(11, "Click an empty cell. Of the nearest tiles", "in its cross, those alike go.")
    page.tiles("TimeBar", block(2, BOARD_LEFT, 1, 32))
    seconds = block(3, BOARD_LEFT, cols=6)
    page.text(seconds, None, "TimeLeft", align="left", number_format='0" seconds left"')
    page.tiles("Board", block(4, BOARD_LEFT, 32, 32))


def paint_backdrop(sheet: Worksheet) -> None:
    """Darkens every cell that has no style of its own, out to the sheet's last column."""
    rest = sheet.column_dimensions[get_column_letter(HIDDEN_COL + 1)]
    rest.min, rest.max = HIDDEN_COL + 1, 16384
    for column in sheet.column_dimensions.values():
        column.fill = solid(BACKDROP)
    for row in sheet.iter_rows(max_row=SHEET_ROWS, max_col=SHEET_COLS):
        for cell in row:
            if not cell.has_style:
                cell.fill = solid(BACKDROP)


def lay_out() -> Workbook:
    """The four sheets, with no game dealt."""
    book = Workbook()
    book.remove(book.worksheets[0])
    book.code_name = "ThisWorkbook"
    book.properties.creator = "gridrules"
    for add_sheet in (add_2048, add_samegame, add_tetris, add_cross_clear):
        add_sheet(book)
    for sheet in book.worksheets:
        paint_backdrop(sheet)
    return book
