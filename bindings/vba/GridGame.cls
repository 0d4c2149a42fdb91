VERSION 1.0 CLASS
BEGIN
  MultiUse = -1  'True
END
Attribute VB_Name = "GridGame"
Attribute VB_GlobalNameSpace = False
Attribute VB_Creatable = False
Attribute VB_PredeclaredId = False
Attribute VB_Exposed = False
' One game of 2048, SameGame, Tetris or Cross Clear. Needs GridRulesApi, GridRulesLoader and
' GridRulesHost. A call that fails raises the library's message and leaves the game as it was.
'
'     Dim game As New GridGame
'     game.Deal "2048(seed=7)"
'     game.Play 0
'     Range("A1").Resize(game.Rows, game.Cols).Value = game.Board
Option Explicit

Private mHandle As Long
' The bot of the last hint, and the spec and weights file that made it.
Private mBot As Long
Private mBotSpec As String
Private mBotWeights As String

Private Sub Class_Terminate()
    FreeHandles
End Sub

' Starts the game that a spec names, such as "samegame(seed=7,rows=14,cols=14)".
Public Sub Deal(ByVal gameSpec As String)
    Dim dealt As Long
    LoadGridRules
    Check gr_new(gameSpec, dealt)
    Adopt dealt
End Sub

' Starts from a position: a two-dimensional array, such as a Range's Value. Blank cells are empty.
Public Sub DealBoard(ByVal gameSpec As String, ByVal position As Variant)
    Dim rowCount As Long, colCount As Long, r As Long, c As Long, dealt As Long
    Dim bytes() As Byte
    LoadGridRules
    If Not IsTable(position) Then Fail GR_ERROR_BOARD, "a board must be a two-dimensional array"
    rowCount = UBound(position, 1) - LBound(position, 1) + 1
    colCount = UBound(position, 2) - LBound(position, 2) + 1
    ReDim bytes(0 To rowCount * colCount - 1)
    For r = 0 To rowCount - 1
        For c = 0 To colCount - 1
            bytes(r * colCount + c) = _
                CellByte(position(LBound(position, 1) + r, LBound(position, 2) + c), r, c)
        Next
    Next
    Check gr_new_from_board(gameSpec, bytes(0), rowCount, colCount, dealt)
    Adopt dealt
End Sub

' Starts from a position as people write one, such as pasted rows or a fumen, with the pieces that it
' names. cellKind is "tiles", "exponents", "reversed", "from-0" or "from-1", and page is one of a
' fumen's, from 1. The result is always "".
Public Function DealText(ByVal gameSpec As String, ByVal boardText As String, _
        Optional ByVal cellKind As String = "", Optional ByVal page As Long = 0) As String
    Dim textBytes() As Byte, dealt As Long
    LoadGridRules
    EncodeUtf8 boardText, textBytes
    Check gr_read_game(gameSpec, textBytes(0), cellKind, page, dealt)
    Adopt dealt
    DealText = ""
End Function

' Continues the game that SaveText, or any other binding, wrote.
Public Sub Restore(ByVal saved As String)
    Dim loaded As Long
    LoadGridRules
    Check gr_load(saved, loaded)
    Adopt loaded
End Sub

' Takes the game at the end of a replay, if a player could have made that from the deal.
Public Sub Verify(ByVal replay As String, ByVal dealSpec As String, _
        Optional ByVal allowPlace As Boolean = False)
    Dim played As Long, allowed As Long
    LoadGridRules
    If allowPlace Then allowed = 1
    Check gr_replay_verify(replay, dealSpec, allowed, played)
    Adopt played
End Sub

' The whole game as JSON, short enough for one cell.
Public Function SaveText() As String
    Dim bytes() As Byte, length As Long
    ReDim bytes(0 To 0)
    Check gr_save(Handle, bytes(0), 0, length)
    ReDim bytes(0 To length)
    Check gr_save(Handle, bytes(0), length + 1, length)
    SaveText = AsciiText(bytes, length)
End Function

' An independent copy, which draws the same random numbers until it is reseeded.
Public Function Clone() As GridGame
    Dim twin As GridGame, copied As Long
    Check gr_clone(Handle, copied)
    Set twin = New GridGame
    twin.Adopt copied
    Set Clone = twin
End Function

' Plays an action. One that is not legal changes nothing and gives False.
Public Function Play(ByVal action As Long) As Boolean
    Dim reward As Double, legal As Long
    Check gr_step(Handle, action, reward, legal)
    Play = (legal <> 0)
End Function

' The action that a bot would play; the game does not change. The bot, with its plan and its
' weights, is kept until another is named or another game starts.
Public Function Hint(Optional ByVal botSpec As String = "hint", _
        Optional ByVal weightsFile As String = "") As Long
    Dim gameHandle As Long, made As Long, action As Long, pathBytes() As Byte
    gameHandle = Handle
    If mBot = 0 Or botSpec <> mBotSpec Or weightsFile <> mBotWeights Then
        EncodeUtf8 weightsFile, pathBytes
        Check gr_bot_new(botSpec, pathBytes(0), made)
        Free mBot
        mBot = made
        mBotSpec = botSpec
        mBotWeights = weightsFile
    End If
    Check gr_hint(mBot, gameHandle, action)
    Hint = action
End Function

' Lets whole milliseconds pass, and gives the points scored meanwhile.
Public Function Advance(ByVal ms As Double) As Double
    Dim points As Double
    Check gr_advance(Handle, ms, points)
    Advance = points
End Function

' Restarts the random numbers. Seeds are text, since no VBA number holds 64 unsigned bits.
Public Sub Reseed(ByVal newSeed As String, Optional ByVal newEpisode As String = "0")
    Check gr_reseed(Handle, newSeed, newEpisode)
End Sub

' Deals the next level of a Cross Clear game that is over.
Public Sub NextLevel()
    Check gr_next_level(Handle)
End Sub

' The cells as an array (1 To Rows, 1 To Cols), ready for Range.Value. 0 is empty.
Public Property Get Board() As Variant
    Dim bytes() As Byte
    ReDim bytes(0 To Rows * Cols - 1)
    Check gr_board(Handle, bytes(0), UBound(bytes) + 1)
    Board = AsTable(bytes)
End Property

' Board, with Tetris's falling piece as 8.
Public Property Get Picture() As Variant
    Dim bytes() As Byte
    ReDim bytes(0 To Rows * Cols - 1)
    Check gr_picture(Handle, bytes(0), UBound(bytes) + 1)
    Picture = AsTable(bytes)
End Property

Public Property Get Rows() As Long
    Dim rowCount As Long, colCount As Long, actionCount As Long
    Check gr_size(Handle, rowCount, colCount, actionCount)
    Rows = rowCount
End Property

Public Property Get Cols() As Long
    Dim rowCount As Long, colCount As Long, actionCount As Long
    Check gr_size(Handle, rowCount, colCount, actionCount)
    Cols = colCount
End Property

Public Property Get NumActions() As Long
    Dim rowCount As Long, colCount As Long, actionCount As Long
    Check gr_size(Handle, rowCount, colCount, actionCount)
    NumActions = actionCount
End Property

Public Property Get Score() As Double
    Score = Value("score")
End Property

Public Property Get Moves() As Double
    Moves = Value("moves")
End Property

Public Property Get LastPoints() As Double
    LastPoints = Value("last_points")
End Property

Public Property Get IsOver() As Boolean
    IsOver = (Value("is_over") <> 0)
End Property

Public Property Get IsWon() As Boolean
    IsWon = (Value("is_won") <> 0)
End Property

Public Property Get Seed() As String
    Seed = Text("seed")
End Property

Public Property Get LegalActions() As Variant
    LegalActions = List("legal_actions")
End Property

' What people call an action, such as "left" or "row 3, column 5".
Public Function ActionName(ByVal action As Long) As String
    Dim bytes() As Byte, length As Long
    ReDim bytes(0 To 0)
    Check gr_action_name(Handle, action, bytes(0), 0, length)
    ReDim bytes(0 To length)
    Check gr_action_name(Handle, action, bytes(0), length + 1, length)
    ActionName = AsciiText(bytes, length)
End Function

' The action that an answer names, legal or not. It takes a language model's whole answer.
Public Function ParseAction(ByVal answer As String) As Long
    Dim textBytes() As Byte, action As Long
    EncodeUtf8 answer, textBytes
    Check gr_parse_action(Handle, textBytes(0), action)
    ParseAction = action
End Function

' Why an action is not legal, or "" if it is.
Public Function WhyIllegal(ByVal action As Long) As String
    Dim bytes() As Byte, length As Long
    ReDim bytes(0 To 0)
    Check gr_why_illegal(Handle, action, bytes(0), 0, length)
    ReDim bytes(0 To length)
    Check gr_why_illegal(Handle, action, bytes(0), length + 1, length)
    WhyIllegal = AsciiText(bytes, length)
End Function

' The rules under this game's options and the form of an answer, for a prompt.
Public Property Get RulesText() As String
    RulesText = Text("rules_text")
End Property

' The board as text, with its rows and columns numbered as ActionName counts them.
Public Property Get Labelled() As String
    Labelled = Text("labelled")
End Property

' The indices (row * Cols + col, from 0) of the cells that an action would remove.
Public Function WouldRemove(ByVal action As Long) As Variant
    Dim items() As Long, length As Long
    ReDim items(0 To Rows * Cols - 1)
    Check gr_would_remove(Handle, action, items(0), UBound(items) + 1, length)
    WouldRemove = AsList(items, length)
End Function

' The actions that win a game with clearable=true, from its deal.
Public Function ClearingLine() As Variant
    Dim items() As Long, length As Long
    ReDim items(0 To Rows * Cols - 1)
    Check gr_clearing_line(Handle, items(0), UBound(items) + 1, length)
    ClearingLine = AsList(items, length)
End Function

' A number by its name in gr_value, such as "level" or "next_piece".
Public Function Value(ByVal key As String) As Double
    Dim found As Double
    Check gr_value(Handle, key, found)
    Value = found
End Function

' An array from 0 by its name in gr_list, such as "cleared_rows". An empty one has UBound -1.
Public Function List(ByVal key As String) As Variant
    Dim items() As Long, length As Long
    ReDim items(0 To 0)
    Check gr_list(Handle, key, items(0), 0, length)
    ReDim items(0 To length)
    Check gr_list(Handle, key, items(0), length + 1, length)
    List = AsList(items, length)
End Function

' A text by its name in gr_text, such as "spec" or "episode".
Public Function Text(ByVal key As String) As String
    Dim bytes() As Byte, length As Long
    ReDim bytes(0 To 0)
    Check gr_text(Handle, key, bytes(0), 0, length)
    ReDim bytes(0 To length)
    Check gr_text(Handle, key, bytes(0), length + 1, length)
    Text = AsciiText(bytes, length)
End Function

' The handle, for direct calls to GridRulesApi. This object frees it.
Public Property Get Handle() As Long
    If mHandle = 0 Then Fail GR_ERROR_HANDLE, "no game yet: call Deal, DealBoard or Restore first"
    Handle = mHandle
End Property

Friend Sub Adopt(ByVal owned As Long)
    FreeHandles
    mHandle = owned
End Sub

Private Sub FreeHandles()
    Free mHandle
    Free mBot
End Sub

Private Sub Free(ByRef owned As Long)
    ' The status is ignored: after gr_free_all there is nothing left to free.
    If owned <> 0 Then gr_free owned
    owned = 0
End Sub

Private Sub Check(ByVal status As Long)
    Dim bytes() As Byte, length As Long
    If status = 0 Then Exit Sub
    ReDim bytes(0 To 0)
    gr_last_error bytes(0), 0, length
    ReDim bytes(0 To length)
    gr_last_error bytes(0), length + 1, length
    Fail status, AsciiText(bytes, length)
End Sub

Private Sub Fail(ByVal status As Long, ByVal message As String)
    Err.Raise GRIDRULES_ERROR - status, "gridrules", message
End Sub

Private Function AsciiText(ByRef bytes() As Byte, ByVal length As Long) As String
    Dim i As Long, result As String
    For i = 0 To length - 1
        result = result & Chr$(bytes(i))
    Next
    AsciiText = result
End Function

' Zeros follow the text. A String would reach the library in the system's code page instead.
Private Sub EncodeUtf8(ByVal source As String, ByRef bytes() As Byte)
    Dim i As Long, code As Long, start As Long, extra As Long, place As Long
    ReDim bytes(0 To 4 * Len(source))
    Do While i < Len(source)
        i = i + 1
        code = AscW(Mid$(source, i, 1)) And 65535 ' AscW is signed.
        If code \ &H400 = &H36 And i < Len(source) Then ' D800 to DBFF start a surrogate pair.
            i = i + 1
            code = &H10000 + (code And &H3FF) * &H400 + (AscW(Mid$(source, i, 1)) And &H3FF)
        End If
        Select Case code
            Case Is < &H80: extra = 0
            Case Is < &H800: extra = 1
            Case Is < &H10000: extra = 2
            Case Else: extra = 3
        End Select
        For place = extra To 1 Step -1
            bytes(start + place) = &H80 + code Mod 64
            code = code \ 64
        Next
        bytes(start) = Choose(extra + 1, 0, &HC0, &HE0, &HF0) + code
        start = start + extra + 1
    Loop
End Sub

Private Function AsList(ByRef items() As Long, ByVal length As Long) As Variant
    If length = 0 Then
        AsList = Array()
    Else
        ReDim Preserve items(0 To length - 1)
        AsList = items
    End If
End Function

' The library counts along rows and VBA down columns, so the cells are copied one by one.
Private Function AsTable(ByRef bytes() As Byte) As Variant
    Dim table() As Variant, colCount As Long, i As Long
    colCount = Cols
    ReDim table(1 To Rows, 1 To colCount)
    For i = 0 To UBound(bytes)
        table(i \ colCount + 1, i Mod colCount + 1) = CLng(bytes(i))
    Next
    AsTable = table
End Function

Private Function IsTable(ByRef candidate As Variant) As Boolean
    ' VBA tells an array's rank only by failing.
    On Error GoTo NotATable
    IsTable = (UBound(candidate, 2) >= LBound(candidate, 2))
    Exit Function
NotATable:
    IsTable = False
End Function

Private Function CellByte(ByVal cell As Variant, ByVal r As Long, ByVal c As Long) As Byte
    Dim amount As Double
    If Not IsError(cell) Then
        If Trim$(cell & "") = "" Then Exit Function
    End If
    amount = -1
    If IsNumeric(cell) Then amount = CDbl(cell)
    If amount < 0 Or amount > 255 Or amount <> Int(amount) Then
        Fail GR_ERROR_BOARD, "row " & (r + 1) & ", column " & (c + 1) & _
            " of the board is not a whole number from 0 to 255"
    End If
    CellByte = CByte(amount)
End Function
