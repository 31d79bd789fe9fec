package main

func assistantBenchmarks() []benchmark { return nil }
