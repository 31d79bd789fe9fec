package main

func dataBenchmarks() []benchmark { return nil }
