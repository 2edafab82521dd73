//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
)

const query = `.deployment.resources[] | select(.custom and .outputs.name and (.inputs.name|not)) | .urn`

func scan(path string) []string { return doctor("scan", "--format", "json", path) }

func printPeers() {
	printHeader("Case", "stack-doctor", "Peer", "Peer's time / ours")
	compareOnLargeState()
	compareOnSmallStates()
}

func printComparison(name string, ours, theirs cost, peer string) {
	fmt.Printf("| %s | %s | %s: %s | %.2f |\n", name, ours, peer, theirs, float64(theirs.time)/float64(ours.time))
}

func compareOnLargeState() {
	const log, small = "ci.log", "small.json"
	large := cmp.Or(*input, stateFile)
	if *input == "" {
		check(writeTypical(large, "dev", 100e6))
	}
	check(writeTypical(small, "dev", 1e6))
	check(writeLog(log, 50e6))
	names := []string{
		"only reading and validating", "`scan --format json`", "`fix -o`", "`show` of one resource",
		"`redact`", "`explain` of a 50 MB CI log",
	}
	costs := medians(*rounds,
		[]string{self, "-validate", large},
		scan(large),
		doctor("fix", large, "-o", outFile),
		doctor("show", "--type", "pulumi:pulumi:Stack", large),
		doctor("redact", large, "-o", outFile),
		doctor("explain", log, "--state", small),
		[]string{*jq, "-r", query, large},
	)
	for i, name := range names {
		printComparison(name, costs[i], costs[len(names)], "jq")
	}
}

func compareOnSmallStates() {
	const backend = "backend"
	stacks := filepath.Join(backend, ".pulumi/stacks/shop")
	check(os.MkdirAll(stacks, 0o700))
	for i := range 1000 {
		check(writeTypical(filepath.Join(stacks, fmt.Sprint(i, ".json")), fmt.Sprint("stack", i), 125e3))
	}
	costs := medians(*rounds*5, scan(filepath.Join(stacks, "0.json")), doctor("--version"))
	printComparison("`scan` of 100 KB", costs[0], costs[1], "`--version`")
	loop := []string{"sh", "-c", `for state in "$0"/*.json; do "$1" -r "$2" "$state"; done`, stacks, *jq, query}
	costs = medians(min(*rounds, 3), scan(backend), loop)
	printComparison("`scan` of 1,000 such states", costs[0], costs[1], "a loop of jq")
}
