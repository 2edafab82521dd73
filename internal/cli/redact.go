package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/redact"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
)

var redactHelp = help{
	about: []string{
		"Writes a copy of a state that is fit for a public issue, and still shows the fault. It keeps the structure, " +
			"flags, versions, the types of public packages and a built-in list of property names. Everything else " +
			"becomes a stand-in, from a random key that is thrown away. Equal texts get equal stand-ins.",
		"The copy can be scanned, listed and explained. Pulumi and `stack-doctor import` both refuse it.",
	},
	examples: []string{
		"stack-doctor redact state.json -o shared.json",
		"stack-doctor redact --stack prod --preview preview.json -o shared.json --map private-map.json",
	},
	exits: exits{ok: "the copy was written", trouble: "the command could not run"},
}

func (p *program) redactCommand() *cli.Command {
	flags := []cli.Flag{
		textFlag("output", "write the copy to `FILE`, or - for standard output", "o"),
		textFlag("preview", "also redact the JSON preview in `FILE`, with the same stand-ins"),
		textFlag("preview-output",
			"write the preview's copy to `FILE`, not to NAME.preview.json beside -o NAME.json"),
		textFlag("map", "save the originals of the stand-ins, without secrets, in the private `FILE`"),
		boolFlag("keep-names", "keep logical names, and their words wherever those occur"),
	}
	return &cli.Command{
		Name:        "redact",
		Usage:       "copy a state without its names and values, to share it",
		ArgsUsage:   "[FILE] -o OUT",
		Description: redactHelp.String(),
		Flags:       append(flags, stackFlags()...),
		Action:      action(readRedactOptions, p.runRedact),
	}
}

type redactOptions struct {
	inputOptions
	outputs   report.RedactedFiles
	keepNames bool
}

func readRedactOptions(c *cli.Context) (redactOptions, error) {
	input, err := readOneInput(c)
	if err != nil {
		return redactOptions{}, err
	}
	files := report.RedactedFiles{State: c.String("output"), Preview: c.String("preview-output"), Map: c.String("map")}
	switch {
	case files.State == "":
		err = errors.New("redact needs -o FILE, where the copy goes")
	case files.Preview == "-" || files.Map == "-":
		err = errors.New("only -o takes -; give --preview-output and --map a file")
	case input.previewFile == "" && files.Preview != "":
		err = errors.New("--preview-output needs --preview")
	case input.previewFile == "" || files.Preview != "":
	case files.State == "-":
		err = errors.New("with -o -, --preview needs --preview-output")
	default:
		files.Preview = strings.TrimSuffix(files.State, ".json") + ".preview.json"
	}
	return redactOptions{input, files, c.Bool("keep-names")}, err
}

func (p *program) runRedact(ctx context.Context, opts redactOptions) error {
	options := redact.Options{KeepNames: opts.keepNames, Map: opts.outputs.Map != ""}
	if opts.previewFile != "" {
		var err error
		if options.Preview, err = parseSource(ctx, p.fileSource(opts.previewFile), redact.ParsePreview); err != nil {
			return err
		}
	}
	in, err := p.loadOne(ctx, opts.inputOptions)
	if err != nil {
		return err
	}
	if err := p.checkRedactOutputs(opts.outputs, in.Path, opts.previewFile); err != nil {
		return fmt.Errorf("%w. Nothing was written", err)
	}
	var writeErr error // it is not about the input
	options.Write = func(redacted *redact.Copy) error {
		if writeErr = ctx.Err(); writeErr == nil {
			writeErr = p.writeRedacted(opts.outputs, redacted)
		}
		return writeErr
	}
	redacted, err := redact.Redact(in.state, options)
	if err != nil {
		return cmp.Or(writeErr, named(in.Name, err))
	}
	reportTo := p.stdout
	if opts.outputs.State == "-" {
		reportTo = p.stderr
	}
	out := newPrinter(reportTo, false)
	out.Line(report.Bold, in.heading())
	out.Redacted(redacted, opts.outputs, opts.keepNames)
	return out.Flush()
}

// checkRedactOutputs refuses to write twice to one file, or over any but those of an earlier run.
func (p *program) checkRedactOutputs(files report.RedactedFiles, inputs ...string) error {
	var earlier []string
	isRepeated := false
	for _, path := range []string{files.State, files.Preview, files.Map} {
		if path == "" || path == "-" {
			continue
		}
		isIt := func(other string) bool { return other != "" && isSamePath(path, other) }
		switch {
		case slices.ContainsFunc(inputs, isIt) || p.isStdin(path):
			return fmt.Errorf("%s is an input, which redact never overwrites", path)
		case slices.ContainsFunc(earlier, isIt):
			return fmt.Errorf("%s is named for two of the outputs", path)
		}
		content := contentOf(path)
		isRepeated = isRepeated || path == files.State && content == redactedState
		switch {
		case content == realState:
			return fmt.Errorf("%s holds a state that is not redacted, which redact never overwrites", path)
		case content == otherContent, content == otherJSON && !isRepeated:
			return fmt.Errorf("%s exists, and is not of an earlier run with the same -o; name another file", path)
		}
		if err := safefile.CheckWritable(path); err != nil {
			return named(path, err)
		}
		earlier = append(earlier, path)
	}
	return nil
}

// isStdin reports whether standard input is redirected from a path.
func (p *program) isStdin(path string) bool {
	file, isFile := p.stdin.(*os.File)
	if !isFile {
		return false
	}
	input, inputErr := file.Stat()
	info, err := os.Stat(path)
	return inputErr == nil && err == nil && os.SameFile(input, info)
}

// isSamePath reports whether two paths lead to one file, which need not exist.
func isSamePath(a, b string) bool {
	same := func(a, b string) bool {
		x, errX := os.Stat(a)
		y, errY := os.Stat(b)
		return errX == nil && errY == nil && os.SameFile(x, y)
	}
	// Some file systems ignore letter case.
	return same(a, b) || strings.EqualFold(filepath.Base(a), filepath.Base(b)) && same(filepath.Dir(a), filepath.Dir(b))
}

// A fileContent is what a file holds that an output would replace.
type fileContent int

const (
	noContent fileContent = iota
	redactedState
	realState
	otherJSON
	otherContent
)

func contentOf(path string) fileContent {
	if !isRegularFile(path) {
		return noContent
	}
	data, err := safefile.Read(path)
	if err != nil {
		return otherContent
	}
	s, err := snapshot.Salvage(data)
	switch {
	case len(data) == 0:
		return noContent
	case err == nil && s.Redacted:
		return redactedState
	case err == nil:
		return realState
	case data[0] == '{' || data[0] == '[':
		return otherJSON
	}
	return otherContent
}

// writeRedacted writes the map first: if it took the place of a copy, the originals would be shared.
func (p *program) writeRedacted(files report.RedactedFiles, redacted *redact.Copy) error {
	if files.Map != "" {
		if err := safefile.Replace(files.Map, redacted.Map, safefile.Options{Private: true}); err != nil {
			return named(files.Map, err)
		}
	}
	if files.Preview != "" {
		if err := safefile.Replace(files.Preview, redacted.Preview, safefile.Options{}); err != nil {
			return named(files.Preview, err)
		}
	}
	if files.State == "-" {
		_, err := p.stdout.Write(redacted.State)
		return err
	}
	return named(files.State, safefile.Replace(files.State, redacted.State, safefile.Options{}))
}
