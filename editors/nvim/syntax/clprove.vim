" Highlighting for CL. It works in Vim too.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'clprove'

syntax iskeyword @,48-57,_,39,192-255
syntax keyword clproveKeyword action assume axiom clause conflict const contract define enum exclusive fact import model
syntax keyword clproveKeyword party refute satisfy semantics sort state taclet tactic theorem var all always and as
syntax keyword clproveKeyword assumes at backwards by case complies div done else ends eventually exists find for forall
syntax keyword clproveKeyword if initially mod mu next not nu old on or orelse overrides proof qed refines repeat
syntax keyword clproveKeyword replacewith requires sets then try unless until violation where with within U
syntax keyword clproveNorm O P F
syntax keyword clproveConstant true false any ok now
syntax keyword clproveType Bool Int Real Party Formula Action Sequence Step
syntax match clproveOperator /(+)\|[-+*\/=<>!~&|#?⊢⊨≠≤≥≡⇔↔⇒→⊕¬∧∨□◇♦◊○∀∃·]/
syntax match clproveBinding /?\k\+/
syntax match clproveNumber /\v<\d+(\.\d+)?( +(step|second|minute|hour|day|week)s?)?>/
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
