package main

func searchBenchmarks() []benchmark { return nil }
