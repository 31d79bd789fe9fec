package main

func modelBenchmarks() []benchmark { return nil }
