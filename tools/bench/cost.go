//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// These are the files that the cases share.
const (
	stateFile   = "state.json"
	previewFile = "preview.json"
	otherFile   = "other"
	outFile     = "out.json" // removed before each run
)

type cost struct {
	time      time.Duration
	mebibytes int64
}

func (c cost) String() string { return fmt.Sprintf("%.3f s, %d MiB", c.time.Seconds(), c.mebibytes) }

// doctor returns a command line of stack-doctor.
func doctor(args ...string) []string { return append([]string{*binary}, args...) }

// run measures a command that works, whether or not it finds anything.
func run(args []string) cost { return runExpecting(args, 0, 1) }

func runExpecting(args []string, exitCodes ...int) cost {
	check(os.RemoveAll(outFile))
	var stderr strings.Builder
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stderr = &stderr
	start := time.Now()
	err := cmd.Run()
	if !slices.Contains(exitCodes, cmd.ProcessState.ExitCode()) {
		fatal(args, ": ", err, "\n", stderr.String())
	}
	elapsed, peak := time.Since(start), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10
	if runtime.GOOS == "darwin" { // it counts bytes
		peak >>= 10
	}
	return cost{elapsed, peak}
}

// medians runs the commands in turn, so that a slow spell of the machine hits them all.
func medians(rounds int, commands ...[]string) []cost {
	costs := make([][]cost, len(commands))
	for range rounds {
		for i, args := range commands {
			costs[i] = append(costs[i], run(args))
		}
	}
	medians := make([]cost, len(commands))
	for i, runs := range costs {
		slices.SortFunc(runs, func(a, b cost) int { return int(a.time - b.time) })
		for _, run := range runs {
			medians[i] = cost{runs[rounds/2].time, max(medians[i].mebibytes, run.mebibytes)}
		}
	}
	return medians
}

func printHeader(columns ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat(" --- |", len(columns)))
}

func printRow(name string, costs ...cost) {
	fmt.Print("| ", name, " |")
	for _, c := range costs {
		fmt.Print(" ", c, " |")
	}
	fmt.Println()
}
