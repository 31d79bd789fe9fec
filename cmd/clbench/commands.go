package main

func commandBenchmarks() []benchmark {
	return []benchmark{
		{"start", func(b *bench) { b.clprove(job{args: []string{"version"}}) }},
	}
}
