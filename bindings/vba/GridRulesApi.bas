Attribute VB_Name = "GridRulesApi"
' The functions and constants of gridrules.dll, for 32- and 64-bit Office 2010 or newer.
' include/gridrules.h describes them. Pass a buffer as its first element, and a path or a board's
' text as the first of its UTF-8 bytes, which end with a 0.
'
' Written by `cargo xtask generate` from bindings/c/src. Do not edit.
Option Explicit
Option Private Module

Public Const GR_KIND_GAME As Long = 1
Public Const GR_KIND_REPLAY As Long = 2
Public Const GR_KIND_MATCH As Long = 3
Public Const GR_OK As Long = 0
Public Const GR_ERROR_POINTER As Long = -1
Public Const GR_ERROR_CAPACITY As Long = -2
Public Const GR_ERROR_HANDLE As Long = -3
Public Const GR_ERROR_TEXT As Long = -4
Public Const GR_ERROR_SPEC As Long = -5
Public Const GR_ERROR_BOARD As Long = -6
Public Const GR_ERROR_ACTION As Long = -7
Public Const GR_ERROR_SAVE As Long = -8
Public Const GR_ERROR_STATE As Long = -9
Public Const GR_ERROR_BATCH As Long = -10
Public Const GR_ERROR_ARGUMENT As Long = -11
Public Const GR_ERROR_LIMIT As Long = -12
Public Const GR_ERROR_INTERNAL As Long = -13
Public Const GR_ERROR_BOT As Long = -14
Public Const GR_ERROR_WEIGHTS As Long = -15
Public Const GR_ERROR_CANCELLED As Long = -16
Public Const GR_MAX_WARNING As Long = 1024
Public Const GR_MAX_HANDLES As Long = 262144
Public Const GR_DECLARED_INTERFACE_VERSION As Long = 3
Public Const GR_PLACEMENT_LENGTH As Long = 6
Public Const GR_NUM_FEATURES As Long = 8

Public Declare PtrSafe Function gr_batch_new Lib "gridrules.dll" (ByVal spec As String, ByVal size As Long, ByVal threads As Long, ByVal step_ms As Long, ByVal max_episode_steps As Long, ByVal max_idle_steps As Long, ByRef batch As Long) As Long
Public Declare PtrSafe Function gr_batch_size Lib "gridrules.dll" (ByVal batch As Long, ByRef size As Long, ByRef rows As Long, ByRef cols As Long, ByRef state_length As Long, ByRef num_actions As Long) As Long
Public Declare PtrSafe Function gr_batch_observe Lib "gridrules.dll" (ByVal batch As Long, ByRef observations As Byte, ByRef states As Byte, ByRef masks As Byte, ByVal slots As Long) As Long
Public Declare PtrSafe Function gr_batch_step Lib "gridrules.dll" (ByVal batch As Long, ByRef actions As Long, ByRef observations As Byte, ByRef states As Byte, ByRef masks As Byte, ByRef rewards As Double, ByRef terminated As Byte, ByRef truncated As Byte, ByVal slots As Long) As Long
Public Declare PtrSafe Function gr_batch_step_and_reset Lib "gridrules.dll" (ByVal batch As Long, ByRef actions As Long, ByRef observations As Byte, ByRef states As Byte, ByRef masks As Byte, ByRef rewards As Double, ByRef terminated As Byte, ByRef truncated As Byte, ByRef final_observations As Byte, ByRef final_states As Byte, ByRef final_masks As Byte, ByVal slots As Long) As Long
Public Declare PtrSafe Function gr_batch_num_planes Lib "gridrules.dll" (ByVal batch As Long, ByRef num_planes As Long) As Long
Public Declare PtrSafe Function gr_batch_planes Lib "gridrules.dll" (ByVal batch As Long, ByRef observations As Byte, ByRef planes As Byte, ByVal slots As Long) As Long
Public Declare PtrSafe Function gr_batch_seed Lib "gridrules.dll" (ByVal batch As Long, ByVal seed As String) As Long
Public Declare PtrSafe Function gr_batch_game Lib "gridrules.dll" (ByVal batch As Long, ByVal slot As Long, ByRef game As Long) As Long
Public Declare PtrSafe Function gr_bot_new Lib "gridrules.dll" (ByVal spec As String, ByRef weights_path As Byte, ByRef bot As Long) As Long
Public Declare PtrSafe Function gr_hint Lib "gridrules.dll" (ByVal bot As Long, ByVal game As Long, ByRef action As Long) As Long
Public Declare PtrSafe Function gr_bot_values Lib "gridrules.dll" (ByVal bot As Long, ByVal game As Long, ByRef values As Double, ByVal capacity As Long) As Long
Public Declare PtrSafe Function gr_bot_solve Lib "gridrules.dll" (ByVal bot As Long, ByVal game As Long, ByRef actions As Long, ByVal capacity As Long, ByRef length As Long, ByRef is_proved As Long) As Long
Public Declare PtrSafe Function gr_open Lib "gridrules.dll" (ByRef text_utf8 As Byte, ByVal spec As String, ByRef kind As Long, ByRef handle As Long) As Long
Public Declare PtrSafe Function gr_new Lib "gridrules.dll" (ByVal spec As String, ByRef game As Long) As Long
Public Declare PtrSafe Function gr_new_from_board Lib "gridrules.dll" (ByVal spec As String, ByRef cells As Byte, ByVal rows As Long, ByVal cols As Long, ByRef game As Long) As Long
Public Declare PtrSafe Function gr_read_game Lib "gridrules.dll" (ByVal spec As String, ByRef board_utf8 As Byte, ByVal cells As String, ByVal page As Long, ByRef game As Long) As Long
Public Declare PtrSafe Function gr_new_from_text Lib "gridrules.dll" (ByVal spec As String, ByRef board_utf8 As Byte, ByVal cells As String, ByRef game As Long, ByRef warning As Byte, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_load Lib "gridrules.dll" (ByVal save As String, ByRef game As Long) As Long
Public Declare PtrSafe Function gr_save Lib "gridrules.dll" (ByVal game As Long, ByRef text As Byte, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_clone Lib "gridrules.dll" (ByVal game As Long, ByRef copy As Long) As Long
Public Declare PtrSafe Function gr_copy Lib "gridrules.dll" (ByVal source As Long, ByVal target As Long) As Long
Public Declare PtrSafe Function gr_step Lib "gridrules.dll" (ByVal game As Long, ByVal action As Long, ByRef reward As Double, ByRef legal As Long) As Long
Public Declare PtrSafe Function gr_advance Lib "gridrules.dll" (ByVal game As Long, ByVal ms As Double, ByRef points As Double) As Long
Public Declare PtrSafe Function gr_reseed Lib "gridrules.dll" (ByVal game As Long, ByVal seed As String, ByVal episode As String) As Long
Public Declare PtrSafe Function gr_next_level Lib "gridrules.dll" (ByVal game As Long) As Long
Public Declare PtrSafe Function gr_bot_grade Lib "gridrules.dll" (ByVal bot As Long, ByVal game As Long, ByVal action As Long, ByRef best As Long, ByRef rank As Long, ByRef regret As Double, ByRef quality As Double) As Long
Public Declare PtrSafe Function gr_bot_grade_placement Lib "gridrules.dll" (ByVal bot As Long, ByVal game As Long, ByRef placement As Long, ByRef best As Long, ByRef rank As Long, ByRef regret As Double, ByRef quality As Double) As Long
Public Declare PtrSafe Function gr_interface_version Lib "gridrules.dll" (ByRef version As Long) As Long
Public Declare PtrSafe Function gr_version Lib "gridrules.dll" (ByRef text As Byte, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_last_error Lib "gridrules.dll" (ByRef text As Byte, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_last_error_code Lib "gridrules.dll" (ByRef text As Byte, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_last_error_option Lib "gridrules.dll" (ByRef text As Byte, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_free Lib "gridrules.dll" (ByVal game As Long) As Long
Public Declare PtrSafe Function gr_free_all Lib "gridrules.dll" () As Long
Public Declare PtrSafe Function gr_model_new Lib "gridrules.dll" (ByVal spec As String, ByRef model As Long) As Long
Public Declare PtrSafe Function gr_model_size Lib "gridrules.dll" (ByVal model As Long, ByRef rows As Long, ByRef cols As Long, ByRef state_length As Long, ByRef num_actions As Long, ByRef num_outcomes As Long) As Long
Public Declare PtrSafe Function gr_model_masks Lib "gridrules.dll" (ByVal model As Long, ByRef boards As Byte, ByRef states As Long, ByVal count As Long, ByRef masks As Byte) As Long
Public Declare PtrSafe Function gr_model_afterstates Lib "gridrules.dll" (ByVal model As Long, ByRef boards As Byte, ByRef states As Long, ByVal count As Long, ByRef after_boards As Byte, ByRef after_states As Long, ByRef rewards As Double, ByRef legal As Byte) As Long
Public Declare PtrSafe Function gr_model_children Lib "gridrules.dll" (ByVal model As Long, ByRef boards As Byte, ByRef states As Long, ByVal count As Long, ByRef parents As Long, ByRef actions As Long, ByRef after_boards As Byte, ByRef after_states As Long, ByRef rewards As Double, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_model_chances Lib "gridrules.dll" (ByVal model As Long, ByRef boards As Byte, ByRef states As Long, ByVal count As Long, ByRef chances As Double) As Long
Public Declare PtrSafe Function gr_model_apply Lib "gridrules.dll" (ByVal model As Long, ByRef boards As Byte, ByRef states As Long, ByVal count As Long, ByRef outcomes As Long, ByRef next_boards As Byte, ByRef next_states As Long, ByRef terminated As Byte, ByRef masks As Byte) As Long
Public Declare PtrSafe Function gr_model_step Lib "gridrules.dll" (ByVal model As Long, ByRef boards As Byte, ByRef states As Long, ByVal count As Long, ByRef actions As Long, ByRef words As Long, ByRef next_boards As Byte, ByRef next_states As Long, ByRef rewards As Double, ByRef terminated As Byte, ByRef masks As Byte) As Long
Public Declare PtrSafe Function gr_model_rollouts Lib "gridrules.dll" (ByVal model As Long, ByRef boards As Byte, ByRef states As Long, ByVal count As Long, ByVal games As Long, ByVal seed As String, ByVal max_moves As Long, ByRef points As Double) As Long
Public Declare PtrSafe Function gr_model_win_rates Lib "gridrules.dll" (ByVal model As Long, ByRef boards As Byte, ByRef states As Long, ByVal count As Long, ByVal games As Long, ByVal seed As String, ByVal max_moves As Long, ByRef rates As Double) As Long
Public Declare PtrSafe Function gr_batch_positions Lib "gridrules.dll" (ByVal batch As Long, ByRef boards As Byte, ByRef states As Long, ByVal slots As Long) As Long
Public Declare PtrSafe Function gr_batch_children Lib "gridrules.dll" (ByVal batch As Long, ByRef parents As Long, ByRef actions As Long, ByRef after_boards As Byte, ByRef after_states As Long, ByRef rewards As Double, ByRef rows_cleared As Long, ByRef features As Double, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_perfect_clears Lib "gridrules.dll" (ByVal game As Long, ByVal rows As Long, ByVal hold As Long, ByVal threads As Long, ByVal limit As Long, ByRef cancel As Long, ByRef clears As Long, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_perfect_clear_chance Lib "gridrules.dll" (ByVal game As Long, ByVal pattern As String, ByVal rows As Long, ByVal hold As Long, ByVal threads As Long, ByRef cancel As Long, ByRef solved As Long, ByRef total As Long, ByRef failures As Byte, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_replay_new Lib "gridrules.dll" (ByVal spec As String, ByRef replay As Long) As Long
Public Declare PtrSafe Function gr_replay_new_from_board Lib "gridrules.dll" (ByVal spec As String, ByRef cells As Byte, ByVal rows As Long, ByVal cols As Long, ByRef replay As Long) As Long
Public Declare PtrSafe Function gr_replay_load Lib "gridrules.dll" (ByVal save As String, ByRef replay As Long) As Long
Public Declare PtrSafe Function gr_replay_save Lib "gridrules.dll" (ByVal replay As Long, ByRef text As Byte, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_replay_length Lib "gridrules.dll" (ByVal replay As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_replay_up_to Lib "gridrules.dll" (ByVal replay As Long, ByVal count As Long, ByRef start As Long) As Long
Public Declare PtrSafe Function gr_replay_verify Lib "gridrules.dll" (ByVal replay As String, ByVal spec As String, ByVal allow_place As Long, ByRef game As Long) As Long
Public Declare PtrSafe Function gr_size Lib "gridrules.dll" (ByVal game As Long, ByRef rows As Long, ByRef cols As Long, ByRef num_actions As Long) As Long
Public Declare PtrSafe Function gr_board Lib "gridrules.dll" (ByVal game As Long, ByRef cells As Byte, ByVal capacity As Long) As Long
Public Declare PtrSafe Function gr_picture Lib "gridrules.dll" (ByVal game As Long, ByRef cells As Byte, ByVal capacity As Long) As Long
Public Declare PtrSafe Function gr_state Lib "gridrules.dll" (ByVal game As Long, ByRef state As Long, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_mask Lib "gridrules.dll" (ByVal game As Long, ByRef legal As Byte, ByVal capacity As Long) As Long
Public Declare PtrSafe Function gr_would_remove Lib "gridrules.dll" (ByVal game As Long, ByVal action As Long, ByRef cells As Long, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_clearing_line Lib "gridrules.dll" (ByVal game As Long, ByRef actions As Long, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_action_name Lib "gridrules.dll" (ByVal game As Long, ByVal action As Long, ByRef text As Byte, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_parse_action Lib "gridrules.dll" (ByVal game As Long, ByRef answer_utf8 As Byte, ByRef action As Long) As Long
Public Declare PtrSafe Function gr_why_illegal Lib "gridrules.dll" (ByVal game As Long, ByVal action As Long, ByRef text As Byte, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_value Lib "gridrules.dll" (ByVal game As Long, ByVal name As String, ByRef value As Double) As Long
Public Declare PtrSafe Function gr_list Lib "gridrules.dll" (ByVal game As Long, ByVal name As String, ByRef items As Long, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_text Lib "gridrules.dll" (ByVal game As Long, ByVal name As String, ByRef text As Byte, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_placements Lib "gridrules.dll" (ByVal game As Long, ByVal hold As Long, ByRef placements As Long, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_rate_placements Lib "gridrules.dll" (ByVal game As Long, ByVal hold As Long, ByRef rows_cleared As Long, ByRef features As Double, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_rate_placement Lib "gridrules.dll" (ByVal game As Long, ByRef placement As Long, ByRef rows_cleared As Long, ByRef features As Double) As Long
Public Declare PtrSafe Function gr_placement_actions Lib "gridrules.dll" (ByVal game As Long, ByRef placement As Long, ByRef actions As Long, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_place Lib "gridrules.dll" (ByVal game As Long, ByRef placement As Long, ByRef reward As Double) As Long
Public Declare PtrSafe Function gr_add_garbage Lib "gridrules.dll" (ByVal game As Long, ByVal rows As Long, ByVal hole As Long) As Long
Public Declare PtrSafe Function gr_rise Lib "gridrules.dll" (ByVal game As Long, ByVal rows As Long, ByVal hole As Long) As Long
Public Declare PtrSafe Function gr_hint_placement Lib "gridrules.dll" (ByVal bot As Long, ByVal game As Long, ByRef placement As Long) As Long
Public Declare PtrSafe Function gr_to_preset Lib "gridrules.dll" (ByVal game As Long, ByVal preset As String, ByRef converted As Long) As Long
Public Declare PtrSafe Function gr_versus_new Lib "gridrules.dll" (ByVal spec As String, ByRef versus As Long) As Long
Public Declare PtrSafe Function gr_versus_game Lib "gridrules.dll" (ByVal versus As Long, ByVal player As Long, ByRef game As Long) As Long
Public Declare PtrSafe Function gr_versus_replay Lib "gridrules.dll" (ByVal versus As Long, ByVal player As Long, ByRef replay As Long) As Long
Public Declare PtrSafe Function gr_versus_step Lib "gridrules.dll" (ByVal versus As Long, ByRef first As Long, ByRef second As Long, ByRef sent As Long) As Long
Public Declare PtrSafe Function gr_versus_hint Lib "gridrules.dll" (ByVal bot As Long, ByVal versus As Long, ByVal player As Long, ByRef placement As Long) As Long
Public Declare PtrSafe Function gr_versus_resign Lib "gridrules.dll" (ByVal versus As Long, ByVal first As Long, ByVal second As Long) As Long
Public Declare PtrSafe Function gr_versus_result Lib "gridrules.dll" (ByVal versus As Long, ByRef turns As Long, ByRef is_over As Long, ByRef winner As Long) As Long
Public Declare PtrSafe Function gr_versus_waiting Lib "gridrules.dll" (ByVal versus As Long, ByVal player As Long, ByRef attacks As Long, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_versus_save Lib "gridrules.dll" (ByVal versus As Long, ByRef save As Byte, ByVal capacity As Long, ByRef length As Long) As Long
Public Declare PtrSafe Function gr_versus_load Lib "gridrules.dll" (ByVal save As String, ByRef versus As Long) As Long
Public Declare PtrSafe Function gr_versus_batch_new Lib "gridrules.dll" (ByVal spec As String, ByVal size As Long, ByVal threads As Long, ByVal opponent As Long, ByRef batch As Long) As Long
Public Declare PtrSafe Function gr_versus_batch_size Lib "gridrules.dll" (ByVal batch As Long, ByRef size As Long, ByRef seats As Long, ByRef observation_length As Long, ByRef state_length As Long, ByRef num_actions As Long) As Long
Public Declare PtrSafe Function gr_versus_batch_observe Lib "gridrules.dll" (ByVal batch As Long, ByRef observations As Byte, ByRef states As Byte, ByRef masks As Byte, ByVal slots As Long) As Long
Public Declare PtrSafe Function gr_versus_batch_step Lib "gridrules.dll" (ByVal batch As Long, ByRef actions As Long, ByRef observations As Byte, ByRef states As Byte, ByRef masks As Byte, ByRef rewards As Double, ByRef terminated As Byte, ByRef truncated As Byte, ByVal slots As Long) As Long
Public Declare PtrSafe Function gr_versus_batch_step_and_reset Lib "gridrules.dll" (ByVal batch As Long, ByRef actions As Long, ByRef observations As Byte, ByRef states As Byte, ByRef masks As Byte, ByRef rewards As Double, ByRef terminated As Byte, ByRef truncated As Byte, ByRef final_observations As Byte, ByRef final_states As Byte, ByRef final_masks As Byte, ByVal slots As Long) As Long
Public Declare PtrSafe Function gr_versus_batch_seed Lib "gridrules.dll" (ByVal batch As Long, ByVal seed As String) As Long
Public Declare PtrSafe Function gr_versus_batch_match Lib "gridrules.dll" (ByVal batch As Long, ByVal slot As Long, ByRef versus As Long) As Long
Public Declare PtrSafe Function gr_versus_batch_children Lib "gridrules.dll" (ByVal batch As Long, ByRef parents As Long, ByRef players As Long, ByRef actions As Long, ByRef after_boards As Byte, ByRef rows_cleared As Long, ByRef features As Double, ByRef spins As Long, ByRef attacks As Long, ByVal capacity As Long, ByRef length As Long) As Long
