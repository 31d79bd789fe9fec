package main

func contractBenchmarks() []benchmark { return nil }
