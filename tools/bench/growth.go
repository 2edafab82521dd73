//go:build unix

package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
)

func printCommandsHeader() {
	printHeader("Input", "`scan`", "`fix -o`", "`edit rename -o`", "`diff`", "`explain`")
}

// printCommands measures the main commands on stateFile, which has a resource called target.
func printCommands(name, target string) {
	scanned := run(scan(stateFile))
	fixed := run(doctor("fix", stateFile, "-o", outFile))
	renamed := run(doctor("edit", "rename", "--name", target, "--to", "renamed", stateFile, "-o", outFile))
	check(os.Rename(outFile, otherFile))
	compared := run(doctor("diff", stateFile, otherFile))
	explained := run(doctor("explain", previewFile, "--state", stateFile, "--format", "json"))
	printRow(name, scanned, fixed, renamed, compared, explained)
}

func printSizes() {
	printCommandsHeader()
	check(writeTypicalPreview(previewFile))
	for size := 10; size <= *largest; size *= 10 {
		check(writeTypical(stateFile, "dev", size*1e6))
		printCommands(fmt.Sprint(size, " MB"), "dev-000000")
	}
}

func printShapes() {
	printCommandsHeader()
	for _, sh := range shapes {
		for _, n := range []int{sh.size / 10, sh.size} {
			prepare(sh.name, n)
			printCommands(fmt.Sprint(n, " ", sh.name), "target")
		}
	}
}

func printJobs() {
	printHeader("Case", "A tenth of it", "All of it")
	for _, j := range jobs {
		var costs []cost
		for _, n := range []int{j.size / 10, j.size} {
			prepare(j.name, n)
			costs = append(costs, run(doctor(j.args...)))
		}
		printRow(fmt.Sprintf(j.name, j.size), costs...)
	}
}

func printRefusals() {
	printHeader("Refused", "After")
	for _, j := range refusals {
		prepare(j.name, j.size)
		printRow(fmt.Sprintf(j.name, j.size), runExpecting(doctor(j.args...), 2))
	}
}

// prepare has another process write a case's files. A child's peak memory starts from its parent's, so the parent
// must stay small.
func prepare(name string, n int) {
	runExpecting([]string{self, "-write", name, "-size", strconv.Itoa(n)}, 0)
}

func writeCase(name string, n int) {
	for _, sh := range shapes {
		if sh.name == name {
			sh.write(n)
		}
	}
	for _, j := range slices.Concat(jobs, refusals) {
		if j.name == name {
			j.write(n)
		}
	}
}

func save(path string, data []byte) { check(os.WriteFile(path, data, 0o600)) }
