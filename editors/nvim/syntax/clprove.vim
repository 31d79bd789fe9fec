" Highlighting for CL. It works in Vim too.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'clprove'

syntax iskeyword @,48-57,_,39,192-255
syntax keyword clproveKeyword action assume axiom clause conflict const contract define enum exclusive fact import model
syntax keyword clproveKeyword function lambda lemma
syntax keyword clproveKeyword party procedure refute satisfy semantics sort state system taclet tactic theorem var all
syntax keyword clproveKeyword always and as assert assignable assumes at automaton backwards break by case complies
syntax keyword clproveKeyword component decreases div done else ends ensures eventually exists extends find for forall
syntax keyword clproveKeyword foreach if initially invariant lifecycle link machine mod mu next not nu old on or orelse
syntax keyword clproveKeyword overrides proof provided qed refines repeat replacewith required requires return sends
syntax keyword clproveKeyword sets signal strongly weakly fair then timer triple try unless until violation when where while with within U
syntax keyword clproveKeyword observable promote protocol together keeping
syntax keyword clproveKeyword calendar zone workdays holidays roll power after every from to let separately since business
syntax keyword clproveKeyword class ghost new throw catch signals continue
syntax keyword clproveNorm O P F
syntax keyword clproveConstant true false null any ok now today
syntax keyword clproveType Bool Int Real Date Time Party Formula Action Sequence Step
syntax match clproveOperator /(+)\|[-+*\/^%=<>!~&|#?⊢⊨≠≤≥≡⇔↔⇒→⊕¬∧∨□◇♦◊○∀∃·]/
syntax match clproveBinding /?\k\+/
syntax match clproveNumber /\v<\d+(\.\d+)?( +(business +)?(step|second|minute|hour|day|week|month|quarter|year)s?)?>/
syntax match clproveNumber /\v<\d{4}-\d\d-\d\d(T[0-9:.]+(Z|[+-]\d\d:\d\d)?)?|<\d\d?:\d\d>/
syntax region clproveString start=/"/ skip=/\\["\\]/ end=/"\|$/ contains=@Spell
syntax match clproveComment ~//.*~ contains=@Spell
syntax region clproveComment start=~/\*~ end=~\*/~ contains=@Spell
syntax sync fromstart

highlight default link clproveKeyword Keyword
highlight default link clproveNorm Special
highlight default link clproveConstant Constant
highlight default link clproveType Type
highlight default link clproveOperator Operator
highlight default link clproveBinding Identifier
highlight default link clproveNumber Number
highlight default link clproveString String
highlight default link clproveComment Comment
