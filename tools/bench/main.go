//go:build unix

// Command bench makes its own inputs and times whole processes: against jq, as the input grows, and past the limits.
// `make bench` runs it.
package main

import (
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
)

var (
	binary  = flag.String("binary", "stack-doctor", "the binary to measure")
	jq      = flag.String("jq", "jq", "the jq to compare with")
	input   = flag.String("input", "", "a large state to use in place of the generated 100 MB")
	rounds  = flag.Int("rounds", 7, "how often to run each comparison")
	largest = flag.Int("largest", 1000, "the size in MB that growth is measured up to")
	only    = flag.String("only", "peers,sizes,shapes,jobs,refusals", "the tables to print")

	// The benchmark runs itself with these.
	validate = flag.String("validate", "", "internal: read and validate this file")
	write    = flag.String("write", "", "internal: write the files of the case with this name")
	size     = flag.Int("size", 0, "internal: the size for -write")
)

// self is the path of the benchmark.
var self string

// The Pulumi SDK silences the standard logger.
var fatal = log.New(os.Stderr, "bench: ", 0).Fatal

func main() {
	flag.Parse()
	switch {
	case *validate != "":
		check(jsonscan.Check(jsonscan.String(must(safefile.Read(*validate)))))
	case *write != "":
		writeCase(*write, *size)
	default:
		printTables()
	}
}

// printTables works in a directory of its own, so the other code names its files without one.
func printTables() {
	self = must(os.Executable())
	*binary, *jq = must(filepath.Abs(must(exec.LookPath(*binary)))), must(filepath.Abs(must(exec.LookPath(*jq))))
	if *input != "" {
		*input = must(filepath.Abs(*input))
	}
	dir := must(os.MkdirTemp("", "bench"))
	check(os.Chdir(dir))
	tables := map[string]func(){
		"peers": printPeers, "sizes": printSizes, "shapes": printShapes, "jobs": printJobs, "refusals": printRefusals,
	}
	for name := range strings.SplitSeq(*only, ",") {
		if tables[name] == nil {
			fatal("there is no table ", name)
		}
		tables[name]()
	}
	check(os.RemoveAll(dir))
}

func check(err error) {
	if err != nil {
		fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
