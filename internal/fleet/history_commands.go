package fleet

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// urnsPerLine keeps a command short enough for a shell.
const urnsPerLine = 200

// RestoreCommands returns the dry runs that would undo what is left of an update's harm, after any commands that make
// the file for them. It leaves out the entries that Pulumi may have deleted.
func (h *History) RestoreCommands(u *Update) []string {
	var lacking []string
	for _, d := range u.Drops {
		if d.canRestore() && !d.Uncertain {
			lacking = append(lacking, d.URN)
		}
	}
	if len(lacking)+len(u.Damaged) == 0 || h.Current().Err != nil {
		return nil
	}
	file, commands := h.fileOf(u.Before)
	if h.Current().Resources == 0 && u.Resources == 0 { // it was wiped, and has nothing to restore into
		return append(commands, h.Stack.Line(suggest.Doctor("import").OnFile(file)))
	}
	add := func(urns []string, flags ...string) {
		for part := range slices.Chunk(urns, urnsPerLine) {
			restore := suggest.Doctor("restore", "--from", file).With(flags...)
			for _, urn := range part {
				restore = restore.With("--urn", urn)
			}
			commands = append(commands, h.Stack.Line(restore))
		}
	}
	add(lacking)
	add(u.Damaged, "--overwrite")
	return commands
}

// UncertainRestore returns the commands for one of the entries that Pulumi may have deleted, or nil if there is none.
func (h *History) UncertainRestore(u *Update) []string {
	isUncertain := func(d *Drop) bool { return d.Uncertain && d.canRestore() }
	if !slices.ContainsFunc(u.Drops, isUncertain) || h.Current().Resources == 0 {
		return nil
	}
	file, commands := h.fileOf(u.Before)
	return append(commands, h.Stack.Line(suggest.Doctor("restore", "--from", file, "--urn", "ITS-URN")))
}

// fileOf returns a file that has an update's state under the stack's present name, and the commands that make it.
func (h *History) fileOf(u *Update) (file string, commands []string) {
	file = u.Path
	stem := fmt.Sprint(store.FileName(h.place.Stack), "-", u.Time.Format("20060102T150405"))
	if file == "" {
		stem = fmt.Sprint(store.FileName(h.place.Stack), "-version-", u.Number)
		file = stem + ".json"
		commands = append(commands, h.Stack.Export(file, "--version", strconv.Itoa(u.Number)))
	}
	if u.renamed {
		renamed := stem + "-renamed.json"
		restack := suggest.Restack(h.place.Project, h.place.Stack).With("-o", renamed)
		commands = append(commands, restack.OnFile(file).String())
		file = renamed
	}
	return file, commands
}

// RepairCommand returns the dry run of a repair of the current state, or "" if that has no error.
func (h *History) RepairCommand() string {
	if h.Current().Errors == 0 {
		return ""
	}
	return h.Stack.Line(suggest.Doctor("fix"))
}
