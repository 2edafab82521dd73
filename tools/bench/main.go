//go:build unix

// Command bench makes its own inputs and times whole processes: against jq, and as the input grows.
// `make bench` runs it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"
)

const query = `.deployment.resources[] | select(.custom and .outputs.name and (.inputs.name|not)) | .urn`

var (
	binary  = flag.String("binary", "stack-doctor", "the binary to measure")
	jq      = flag.String("jq", "jq", "the jq to compare with")
	input   = flag.String("input", "", "a large state to use in place of the generated 100 MB")
	rounds  = flag.Int("rounds", 7, "how often to run each comparison")
	largest = flag.Int("largest", 1000, "the size in MB that growth is measured up to")
	shapeAt = flag.Int("write-shape", -1, "internal: write this awkward shape, with the arguments STATE PREVIEW N")
)

// The Pulumi SDK silences the standard logger.
var fatal = log.New(os.Stderr, "bench: ", 0).Fatal

func main() {
	flag.Parse()
	if *shapeAt >= 0 {
		n, _ := strconv.Atoi(flag.Arg(2))
		check(shapes[*shapeAt].write(flag.Arg(0), flag.Arg(1), n))
		return
	}
	dir, err := os.MkdirTemp("", "bench")
	check(err)
	b := bench{dir}
	b.againstJQ()
	b.growth()
	check(os.RemoveAll(dir))
}

func check(err error) {
	if err != nil {
		fatal(err)
	}
}

type bench struct{ dir string }

func (b bench) path(name string) string { return filepath.Join(b.dir, name) }

type cost struct {
	time      time.Duration
	mebibytes int64
}

func (c cost) String() string { return fmt.Sprintf("%.3f s, %d MiB", c.time.Seconds(), c.mebibytes) }

func (b bench) run(args []string) cost {
	check(os.RemoveAll(b.path("out.json")))
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stderr = os.Stderr
	start := time.Now()
	err := cmd.Run()
	hasFindings := errors.As(err, new(*exec.ExitError)) && cmd.ProcessState.ExitCode() == 1
	if err != nil && !hasFindings {
		fatal(args, ": ", err)
	}
	elapsed, peak := time.Since(start), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10
	if runtime.GOOS == "darwin" { // it counts bytes
		peak >>= 10
	}
	return cost{elapsed, peak}
}

// medians runs the commands in turn, so that a slow spell of the machine hits them all.
func (b bench) medians(rounds int, commands ...[]string) []cost {
	costs := make([][]cost, len(commands))
	for range rounds {
		for i, args := range commands {
			costs[i] = append(costs[i], b.run(args))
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

func (b bench) againstJQ() {
	large, stacks := *input, b.path("backend/.pulumi/stacks/shop")
	if large == "" {
		large = b.path("large.json")
		check(writeTypical(large, "dev", 100e6))
	}
	check(os.MkdirAll(stacks, 0o700))
	for i := range 1000 {
		check(writeTypical(filepath.Join(stacks, fmt.Sprint(i, ".json")), fmt.Sprint("stack", i), 125e3))
	}
	scan := func(path string) []string { return []string{*binary, "scan", "--format", "json", path} }
	row := func(name string, ours, theirs cost, peer string) {
		fmt.Printf("| %s | %s | %s: %s | %.2f |\n", name, ours, peer, theirs, float64(theirs.time)/float64(ours.time))
	}
	fmt.Println("| Case | stack-doctor | Peer | Peer's time / ours |\n| --- | --- | --- | ---: |")
	fix := []string{*binary, "fix", large, "-o", b.path("out.json")}
	costs := b.medians(*rounds, scan(large), fix, []string{*jq, "-r", query, large})
	row("`scan --format json`, 100 MB", costs[0], costs[2], "jq")
	row("`fix -o`, 100 MB", costs[1], costs[2], "jq")
	costs = b.medians(*rounds*5, scan(filepath.Join(stacks, "0.json")), []string{*binary, "--version"})
	row("`scan`, 100 KB", costs[0], costs[1], "`--version`")
	loop := []string{"sh", "-c", `for state in "$0"/*.json; do "$1" -r "$2" "$state"; done`, stacks, *jq, query}
	costs = b.medians(min(*rounds, 3), scan(b.path("backend")), loop)
	row("`scan`, 1,000 such states", costs[0], costs[1], "a loop of jq")
}

func (b bench) growth() {
	state, preview, out := b.path("state.json"), b.path("preview.json"), b.path("out.json")
	renamed := b.path("renamed.json")
	measure := func(args ...string) cost { return b.run(append([]string{*binary}, args...)) }
	row := func(name, target string) {
		scan := measure("scan", "--format", "json", state)
		fix := measure("fix", state, "-o", out)
		rename := measure("edit", "rename", "--name", target, "--to", "renamed", state, "-o", out)
		check(os.Rename(out, renamed))
		diff := measure("diff", state, renamed)
		explain := measure("explain", preview, "--state", state, "--format", "json")
		fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", name, scan, fix, rename, diff, explain)
	}
	fmt.Println("\n| Input | `scan` | `fix -o` | `edit rename -o` | `diff` | `explain` |")
	fmt.Println("| --- | --- | --- | --- | --- | --- |")
	check(writeTypicalPreview(preview))
	for size := 10; size <= *largest; size *= 10 {
		check(writeTypical(state, "dev", size*1e6))
		row(fmt.Sprint(size, " MB"), "dev-000000")
	}
	for i, sh := range shapes {
		for _, n := range []int{sh.size / 10, sh.size} {
			// A child's peak memory starts from its parent's, so the parent must stay small.
			b.run([]string{os.Args[0], "-write-shape", strconv.Itoa(i), state, preview, strconv.Itoa(n)})
			row(fmt.Sprint(n, " ", sh.name), "target")
		}
	}
}
