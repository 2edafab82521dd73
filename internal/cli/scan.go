package cli

import (
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

func (p *program) scanCommand() *cli.Command {
	return &cli.Command{
		Name: "scan", Usage: "find every fault in states", ArgsUsage: "[FILE | DIR]...",
		Description: help("A FILE is an export or a checkpoint, and - is standard input. A DIR is a DIY backend or a folder of exports. "+
			"With neither it reads a pipe if there is one, else ./state.json.",
			"stack-doctor scan state.json\nstack-doctor scan --stack dev\nstack-doctor scan backend/ --format sarif",
			"0 nothing at or above --fail-on, 1 findings, 2 it could not run, or could not read one of the states"),
		Flags: slices.Concat([]cli.Flag{
			formatFlag("text", "json", "sarif", "markdown"),
			choiceFlag("fail-on", "exit 1 from this `SEVERITY` up", "error", "warning", "note", "never"),
			verboseFlag(),
			boolFlag("all-stacks", "scan every stack that pulumi stack ls --all shows"),
		}, stackFlags(), evidenceFlags()),
		Action: p.scan,
	}
}

func (p *program) scan(c *cli.Context) error {
	known, err := p.loadEvidence(c)
	if err != nil {
		return err
	}
	sources, isFleet, err := p.scanSources(c)
	if err != nil {
		return err
	}
	scanner := fleet.Scanner{Config: known.config, Options: known.options}
	if isFleet {
		scanner.Progress = p.showCount
	}
	results, err := scanner.Scan(c.Context, sources)
	if err != nil {
		return err
	}
	if !isFleet && results[0].Err != nil {
		return named(results[0].Name, results[0].Err)
	}
	total := fleet.Summarise(results...)
	if total.States == 0 {
		return errors.New("none of the JSON files there is a Pulumi state")
	}
	fleet.NoteUnusedIgnores(results, known.config)

	scan := report.Scan{Results: results, Fleet: isFleet, Target: func(r *fleet.Result) suggest.Target {
		return scanTarget(c, r, isFleet)
	}}
	switch c.String("format") {
	case "json":
		err = report.ScanJSON(p.stdout, scan)
	case "sarif":
		err = report.ScanSARIF(p.stdout, scan, Version())
	case "markdown":
		err = report.ScanMarkdown(p.stdout, scan)
	default:
		err = p.print(c.Bool("verbose"), func(out *report.Printer) { out.Scan(scan) })
	}
	if err != nil {
		return err
	}
	return p.scanOutcome(c, results)
}

func (p *program) scanOutcome(c *cli.Context, results []*fleet.Result) (outcome error) {
	threshold, fails := config.ParseSeverity(c.String("fail-on"))
	for _, r := range results {
		if r.Err != nil && !r.Skipped {
			// The text report shows it already, unless that has gone to a file.
			if outcome = errReported; c.String("format") != "text" || !isTerminal(p.stdout) {
				p.complain(named(r.Name, r.Err))
			}
		}
		if outcome == nil && fails && slices.ContainsFunc(r.Findings, func(f doctor.Finding) bool { return f.Severity >= threshold }) {
			outcome = errFindings
		}
	}
	return outcome
}

func (p *program) scanSources(c *cli.Context) (sources []fleet.Source, isFleet bool, err error) {
	files, _ := operands(c, 0, math.MaxInt)
	if c.Bool("all-stacks") {
		sources, err = p.allStacks(c, files)
		return sources, true, err
	}
	given, err := p.sources(c, files)
	for _, source := range given {
		if info, err := os.Stat(source.Path); err != nil || !info.IsDir() {
			sources = append(sources, source)
			continue
		}
		found, err := fleet.Discover(source.Path, time.Now())
		if err != nil {
			return nil, false, err
		}
		sources, isFleet = append(sources, found...), true
	}
	return sources, isFleet || len(sources) > 1, err
}

func (p *program) allStacks(c *cli.Context, files []string) ([]fleet.Source, error) {
	if names, err := stacks(c, files); err != nil {
		return nil, err
	} else if len(names)+len(files) > 0 {
		return nil, errors.New("--all-stacks takes no file and no --stack")
	}
	tool := p.pulumi(c)
	names, err := tool.Stacks(c.Context)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, errors.New("pulumi lists no stacks; check the login with `pulumi whoami --verbose`")
	}
	tool.Progress = nil
	// A legacy backend lists the stacks of every project by their short names.
	hasProjects := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "/") })
	sources := make([]fleet.Source, len(names))
	for i, name := range names {
		sources[i] = stackSource(tool, name)
		if !hasProjects {
			sources[i].Place.Project = ""
		}
	}
	return sources, nil
}

func (p *program) checksCommand() *cli.Command {
	return &cli.Command{
		Name: "checks", Usage: "list the checks, or explain one", ArgsUsage: "[ID]",
		Description: help("With an ID it says what a finding means, what Pulumi will do, and what to do.",
			"stack-doctor checks autoname-missing", "0 done, 2 there is no such check"),
		Action: func(c *cli.Context) error {
			ids, err := operands(c, 0, 1)
			if err != nil {
				return err
			}
			if len(ids) == 0 {
				return p.print(false, func(out *report.Printer) { out.Checks(doctor.Checks()) })
			}
			check, err := config.FindCheck(ids[0])
			if err != nil {
				return err
			}
			return p.print(false, func(out *report.Printer) { out.Check(check) })
		},
	}
}
