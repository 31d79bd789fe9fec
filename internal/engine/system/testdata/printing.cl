const tray: Int
assume tray >= 5
var credit: Int
action submit(pages: Int), printed, finished(done_all: Bool), top_up(n: Int)

system office {
  var credit: Int = 0
  on top_up(?n) when n > 0 { credit := credit + n }
  on submit(?n) when n <= credit { credit := credit - n }

  component printer {
    var paper: Int = tray
    var left: Int = 0
    state ready, busy
    invariant stocked: 0 <= paper and paper <= tray

    provided print(pages: Int): Bool
      requires pages > 0
      ensures result => paper = old(paper) - pages
      ensures 0 <= paper and paper <= old(paper)
      from submit(pages) to finished(result)
      keeping printer@busy and left >= 0 and left <= pages and paper - left = old(paper) - pages

    provided reload() ensures paper = tray { paper := tray }

    ready -> busy: submit(?n) when n > 0 { left := n }
    busy -> busy: printed when left > 0 and paper > 0 { left := left - 1; paper := paper - 1 }
    busy -> ready: finished(left = 0) when left = 0 or paper = 0
  }

  component desk {
    state free, waiting
    required output(pages: Int): Bool
      virtual sheets: Int
      requires pages >= 1
      ensures sheets <= old(sheets)
    free -> waiting: submit(_)
    waiting -> free: finished(_)
  }

  invariant printer.left >= 0
  link cable: desk.output -> printer.print with sheets := printer.paper
}

contract fair { clause prepaid: always F(submit(?n) where (n > old(credit))) }

theorem prints: correct(office.printer.print)
theorem reloads: correct(office.printer.reload)
theorem consistent_printer: consistent(office.printer)
theorem cable: correct(office.cable)
theorem in_stock: office |= always stocked
theorem progress: office |= always (desk@waiting => <printed | finished(_)>true)
theorem prepaid: office complies fair

system careless extends office {
  on submit(?n) { credit := credit - n }
  component desk {
    required output(pages: Int): Bool virtual sheets: Int requires pages >= 0
    waiting -> free: finished(true)
  }
}

refute empty_job: correct(careless.cable)
refute out_of_paper: careless |= always (desk@waiting => <printed | finished(_)>true)
refute on_tick: careless complies fair

system ambiguous extends office {
  on top_up(?n) when n > 0 { credit := credit + n }
  on top_up(?n) when n > 9 { credit := credit + n + 1 }
}

refute two_at_once: ambiguous |= true

// A queue in an array, with a loop in a transition.
action enqueue(job: Int), dequeue

system spool {
  var jobs: array of Int = 0
  var count: Int = 0
  invariant 0 <= count and count <= jobs.length

  on enqueue(?job) when job > 0 and count < jobs.length { jobs[count] := job; count := count + 1 }
  on dequeue when count > 0 {
    var i := 1
    while i < count
      invariant 1 <= i and forall k: Int. 0 <= k and k < count => jobs[k] > 0
      decreases count - i
    {
      jobs[i - 1] := jobs[i]
      i := i + 1
    }
    count := count - 1
  }
}

system overfull extends spool {
  on enqueue(?job) when job > 0 { jobs[count] := job; count := count + 1 }
}

theorem only_jobs: spool |= always forall k: Int. 0 <= k and k < count => jobs[k] > 0
refute head_stays: spool |= always [dequeue]jobs[0] = old(jobs[0])
refute overflows: overfull |= true
