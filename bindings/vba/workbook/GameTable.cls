VERSION 1.0 CLASS
BEGIN
  MultiUse = -1  'True
END
Attribute VB_Name = "GameTable"
Attribute VB_GlobalNameSpace = False
Attribute VB_Creatable = False
Attribute VB_PredeclaredId = False
Attribute VB_Exposed = False
' What every sheet has: named cells, a seed, a bot, and a game kept in the cell "SavedGame".
' If that holds a game which cannot be opened, such as a later version's, it is left alone and new
' games go to "SpareGame".
Option Explicit

Private Const FRESH_SEEDS As Double = 10000000#

Private mSheet As Worksheet
Private mGame As GridGame
Private mGameCell As String

Public Sub Attach(ByVal sheet As Worksheet)
    Set mSheet = sheet
    Randomize
End Sub

Public Function Named(ByVal cellName As String) As Range
    Set Named = mSheet.Range(cellName)
End Function

Public Function IsAt(ByVal cell As Range, ByVal cellName As String) As Boolean
    IsAt = (cell.Address = Named(cellName).Address)
End Function

Public Sub Display(ByVal cellName As String, ByVal content As Variant)
    Dim cell As Range
    Set cell = Named(cellName)
    If CStr(cell.Value) <> CStr(content) Then cell.Value = content
End Sub

Public Property Get HasGame() As Boolean
    HasGame = Not IsEmpty(Named("SavedGame").Value)
End Property

Public Property Get Game() As GridGame
    Dim restored As GridGame
    If mGame Is Nothing Then
        mGameCell = "SavedGame"
        If Not IsEmpty(Named("SpareGame").Value) Then mGameCell = FreeCell()
        Set restored = New GridGame
        restored.Restore CStr(Named(mGameCell).Value)
        Set mGame = restored
    End If
    Set Game = mGame
End Property

' Each option starts with a comma, as in ",rows=14,cols=14".
Public Sub Deal(ByVal gameName As String, Optional ByVal settings As String = "")
    Dim dealt As GridGame
    Set dealt = New GridGame
    dealt.Deal gameName & "(seed=" & NextSeed() & settings & ")"
    Set mGame = dealt
    mGameCell = FreeCell()
    Store
End Sub

Public Sub Store()
    Dim saved As String
    saved = Game.SaveText()
    Display mGameCell, saved
    Display "Seed", Game.Seed
End Sub

' The cell that may be written.
Private Function FreeCell() As String
    Dim probe As GridGame
    FreeCell = "SavedGame"
    If Not HasGame Then Exit Function
    Set probe = New GridGame
    On Error GoTo Unreadable
    probe.Restore CStr(Named("SavedGame").Value)
    Exit Function
Unreadable:
    FreeCell = "SpareGame"
End Function

' The action that the sheet's bot would play in its game, or in a copy of it.
Public Function HintFor(ByVal asked As GridGame) As Long
    Dim botSpec As String
    botSpec = TypedIn("TypedBot")
    If botSpec = "" Then botSpec = "hint"
    HintFor = asked.Hint(botSpec, WeightsFile())
End Function

Private Function WeightsFile() As String
    Dim typed As String
    ' Explorer's "Copy as path" adds quotes.
    typed = Replace(TypedIn("TypedWeights"), """", "")
    ' Excel's current folder is not the workbook's.
    If typed <> "" And Not (typed Like "?:*" Or typed Like "[\/]*") Then
        typed = WorkbookFolder() & "/" & typed
    End If
    WeightsFile = typed
End Function

Private Function TypedIn(ByVal cellName As String) As String
    ' Text pasted from a web page often brings no-break spaces.
    TypedIn = Trim$(Replace(CStr(Named(cellName).Value), ChrW(160), " "))
End Function

Private Function NextSeed() As String
    Dim typed As String
    typed = TypedIn("TypedSeed")
    If typed Like "*[!0-9]*" Then
        Err.Raise GRIDRULES_ERROR - GR_ERROR_SPEC, "gridrules", _
            "A seed is a whole number in digits, not """ & typed & """. Clear the cell for a fresh one."
    End If
    If typed = "" Then typed = CStr(Int(Rnd * FRESH_SEEDS))
    NextSeed = typed
End Function
