package main

func monitorBenchmarks() []benchmark { return nil }
