action go
var count: Int = 0 on go := count + 1
assume count = 0
system s { on go }
theorem stuck: s |= [go]false // error: may rule out steps or states
