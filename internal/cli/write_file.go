package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/stack-doctor/stack-doctor/internal/guard"
	"github.com/stack-doctor/stack-doctor/internal/jsontext"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/safefile"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/words"
)

var errNotInPlace = errors.New("it is a backend's checkpoint or is compressed, and the result is a plain export, so it is not rewritten in place. " +
	"Use -o FILE, and import that")

// checkFile refuses what cannot be written, before anything is shown.
func (w *writer) checkFile(ch *change) error {
	switch {
	case len(ch.after.Resources) == 0:
		return fmt.Errorf("%w, so nothing was written", snapshot.ErrNoResources)
	case !w.write:
		return nil
	case ch.Path == "" || ch.info == nil || !ch.info.Mode().IsRegular():
		return errors.New("--write needs a regular file; use -o FILE")
	case !ch.state.Rewritable():
		return errNotInPlace
	}
	return nil
}

func (w *writer) commitFile(ch *change) error {
	export, err := ch.after.Export()
	if err != nil {
		return err
	}
	if w.toStdout() {
		if _, err := w.stdout.Write(export); err != nil {
			return fmt.Errorf("writing the state: %w", err)
		}
		w.describeImport(ch, "", ch.Path)
		return nil
	}
	path, original := w.output, ch.Path
	if w.write {
		path = ch.Path
	}
	info, err := os.Stat(path)
	inPlace := err == nil && ch.info != nil && os.SameFile(info, ch.info)
	var old []byte
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file; for standard output, use -o -", path)
	case w.write && !inPlace, inPlace && (info.Size() != ch.info.Size() || !info.ModTime().Equal(ch.info.ModTime())):
		return fmt.Errorf("%s changed while stack-doctor was working, so nothing was written", path)
	case inPlace:
		if old = ch.data; !ch.state.Rewritable() {
			return named(path, errNotInPlace)
		}
	default:
		if old, err = readReplaceable(path); err != nil {
			return named(path, err)
		}
	}

	switch {
	case inPlace && bytes.Equal(old, export):
		w.out.Line(report.Bold, "Nothing to change: "+path+" is left as it is.")
		return nil
	case info != nil && !bytes.Equal(old, export):
		backup, err := safefile.Backup(path, old)
		if err != nil {
			return fmt.Errorf("%w; %s is unchanged", err, path)
		}
		if w.out.Line(report.Plain, "Saved a backup of "+path+" as "+backup+"."); inPlace {
			original = backup
		}
	}
	if err := safefile.Replace(path, export); err != nil {
		return fmt.Errorf("writing %s: %w; it is unchanged", path, err)
	}
	w.out.Line(report.Bold, "Wrote "+path+".")
	w.describeImport(ch, path, original)
	return nil
}

// readReplaceable reads a file that -o is about to replace. An export in place of a checkpoint would break its stack.
func readReplaceable(path string) ([]byte, error) {
	data, err := safefile.Read(path)
	if err != nil {
		return nil, err
	}
	if jsontext.Compressed(data) || bytes.Contains(data, []byte(`"checkpoint"`)) || bytes.Contains(data, []byte(`"latest":`)) {
		if s, err := snapshot.Parse(data); err == nil && s.Checkpoint {
			return nil, errors.New("it is a backend's checkpoint, which an export cannot replace. Write another file, and import that")
		}
	}
	return data, nil
}

// describeImport says how to import the result and how to go back. Either path is empty if there is no such file.
func (w *writer) describeImport(ch *change, written, original string) {
	before, after := ch.state, ch.after
	if before.Stack != after.Stack || before.Project != after.Project {
		if before.Project != after.Project {
			w.out.Linef(report.Plain, "Set the name in Pulumi.yaml to %s.", after.Project)
		}
		w.out.Line(report.Plain, "The old stack still owns the same objects: do not update or destroy it. To create the new one:")
		w.out.Line(report.Cyan, "  "+words.Command("pulumi", "stack", "init", after.Stack))
		w.out.Line(report.Cyan, "  "+importCommand(written, "--stack", after.Stack))
		return
	}
	if guard.Refused(after, ch.findings) {
		w.out.Line(report.Yellow, "Pulumi still refuses this state. Once `stack-doctor scan` shows no such error, import it with:")
	} else {
		w.out.Linef(report.Plain, "To import it, with the stack %s selected:", after.Stack)
	}
	w.out.Line(report.Cyan, "  "+importCommand(written, ch.target(w.c).StackFlags()...))
	switch {
	case !ch.edited():
	case original == "":
		w.out.Line(report.Plain, "To be able to undo that, first save the stack with `pulumi stack export --file`: no file holds the original.")
	default:
		w.out.Line(report.Plain, "To undo that import:")
		w.out.Line(report.Cyan, "  "+undoCommand(ch, original))
	}
}

func importCommand(file string, flags ...string) string {
	if file == "" {
		return words.Command(append([]string{"pulumi", "stack", "import"}, flags...)...) + " < THE-OUTPUT"
	}
	return report.ImportCommand(file, flags...)
}

// undoCommand imports the original, forcing it past the checks that it fails and converting it if need be.
func undoCommand(ch *change, original string, flags ...string) string {
	if guard.Refused(ch.state, ch.faultsBefore()) {
		flags = append([]string{"--force"}, flags...)
	}
	if !ch.state.Checkpoint && bytes.HasPrefix(bytes.TrimLeft(ch.data, jsontext.Whitespace), []byte("{")) && bytes.IndexByte(ch.data[:2], 0) < 0 {
		return report.ImportCommand(original, flags...)
	}
	return words.Command("stack-doctor", "fix", "--no-repairs", words.FileArgument(original), "-o", "-") + " | " +
		words.Command(append([]string{"pulumi", "stack", "import"}, flags...)...)
}
