package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

var scanHelp = help{
	about: []string{
		"A FILE is an export or a checkpoint, and - is standard input. A DIR is a DIY backend or a folder of " +
			"exports. With no FILE, DIR or --stack, it reads a pipe if there is one, and otherwise ./state.json.",
	},
	examples: []string{
		"stack-doctor scan state.json",
		"stack-doctor scan --stack dev",
		"stack-doctor scan backend/ --format sarif",
	},
	exits: exits{
		ok:       "no finding is as severe as --fail-on",
		findings: "a finding is as severe as --fail-on, or worse",
		trouble:  "a state could not be read, or the command could not run",
	},
}

func (p *program) scanCommand() *cli.Command {
	flags := []cli.Flag{
		formatFlag(formatText, formatJSON, formatSARIF, formatMarkdown),
		choiceFlag("fail-on", "exit 1 for a finding of this `SEVERITY` or worse", "error", "warning", "note", "never"),
		verboseFlag(),
		boolFlag("all-stacks", "scan every stack that the current pulumi login can see"),
	}
	return &cli.Command{
		Name:        "scan",
		Usage:       "find the faults in one or more states",
		ArgsUsage:   "[FILE | DIR]...",
		Description: scanHelp.String(),
		Flags:       slices.Concat(flags, manyStacksFlags(), evidenceFlags()),
		Action:      action(readScanOptions, p.runScan),
	}
}

type scanOptions struct {
	inputOptions
	allStacks bool
	format    string
	verbose   bool
	// failOn is the least severity that makes the exit code 1, unless neverFail is set.
	failOn    doctor.Severity
	neverFail bool
}

func readScanOptions(c *cli.Context) (scanOptions, error) {
	input, err := readInputOptions(c, c.Args().Slice())
	if err != nil {
		return scanOptions{}, err
	}
	failOn, isSeverity := config.ParseSeverity(c.String("fail-on"))
	opts := scanOptions{
		inputOptions: input,
		allStacks:    c.Bool("all-stacks"),
		format:       c.String("format"),
		verbose:      c.Bool("verbose"),
		failOn:       failOn,
		neverFail:    !isSeverity,
	}
	if opts.allStacks && len(opts.stacks)+len(opts.files) > 0 {
		return opts, errors.New("--all-stacks takes no file and no --stack")
	}
	return opts, nil
}

func (p *program) runScan(ctx context.Context, opts scanOptions) error {
	evidence, err := p.loadEvidence(ctx, opts.inputOptions)
	if err != nil {
		return err
	}
	sources, isFleet, err := p.scanSources(ctx, opts)
	if err != nil {
		return err
	}
	scanner := fleet.Scanner{Evidence: evidence}
	if isFleet {
		scanner.Progress = p.showCount
	}
	results, err := scanner.Scan(ctx, sources)
	if err != nil {
		return err
	}
	if !isFleet && results[0].Err != nil {
		return named(results[0].Name, results[0].Err)
	}
	if fleet.Summarise(results...).States == 0 {
		return errors.New("none of the JSON files there is a Pulumi state")
	}
	fleet.NoteUnusedIgnores(results, evidence.Config)

	target := func(r *fleet.Result) suggest.Target { return opts.targetOfResult(r, isFleet) }
	if err := p.printScan(opts, report.Scan{Results: results, Fleet: isFleet, Target: target}); err != nil {
		return err
	}
	return p.scanOutcome(opts, results)
}

// scanSources returns the states to scan, and whether they are reported as a fleet: a directory and --all-stacks
// always are, even with one state.
func (p *program) scanSources(ctx context.Context, opts scanOptions) (sources []fleet.Source, isFleet bool, err error) {
	tool := p.pulumi(opts.cwd)
	if opts.allStacks {
		sources, err = fleet.AllStacks(ctx, tool)
		return sources, true, err
	}
	if len(opts.stacks) > 1 { // they run side by side, under one count
		tool.Progress = nil
	}
	given, err := p.sources(opts.inputOptions, tool)
	if err != nil {
		return nil, false, err
	}
	if opts.isLive() {
		fleet.FindFiles(ctx, tool, given)
	}
	sources, hadDirectory, err := fleet.Discover(given)
	return sources, hadDirectory || len(sources) > 1, err
}

func (p *program) printScan(opts scanOptions, scan report.Scan) error {
	switch opts.format {
	case formatJSON:
		return report.ScanJSON(p.stdout, scan)
	case formatSARIF:
		return report.ScanSARIF(p.stdout, scan, Version())
	case formatMarkdown:
		return report.ScanMarkdown(p.stdout, scan)
	}
	return p.print(opts.verbose, func(out *report.Printer) { out.Scan(scan) })
}

// scanOutcome ends a scan whose report is printed. An unreadable state counts for more than any finding.
func (p *program) scanOutcome(opts scanOptions, results []*fleet.Result) error {
	userSeesReport := opts.format == formatText && isTerminal(p.stdout)
	fails := func(f doctor.Finding) bool { return !opts.neverFail && f.Severity >= opts.failOn }
	var anyUnreadable, anyFails bool
	for _, r := range results {
		if r.Err != nil && !r.Skipped {
			anyUnreadable = true
			if !userSeesReport {
				p.warn(named(r.Name, r.Err).Error())
			}
		}
		anyFails = anyFails || slices.ContainsFunc(r.Findings, fails)
	}
	if anyUnreadable {
		return errReported
	}
	return outcome(nil, anyFails)
}
