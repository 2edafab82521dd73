package cli

import "github.com/stack-doctor/stack-doctor/internal/text/suggest"

// An undoImport is the import that takes a stack back to what it held before a change.
type undoImport struct {
	stack    suggest.Stack
	original string // the file to import
	forced   bool   // the guarded import would refuse the original
	plain    bool   // Pulumi reads the original as it is
}

// prepareUndo works out how to import the original again. Where a forced import would change the project's files,
// it makes an empty project for that to run in.
func (w *writer) prepareUndo(ch *change, original string) undoImport {
	undo := undoImport{stack: w.opts.stackOf(ch.input), original: original}
	if ch.Undoable(ch.fixed) && len(ch.placement().Misplaced) == 0 {
		return undo
	}
	undo.forced, undo.plain = true, ch.isPlainExport()
	if ch.isLive() {
		dir, err := w.pulumi(w.opts.cwd).PrepareImportDir(original, ch.Stack, ch.data)
		if err != nil {
			w.warn("the undo needs an empty project to run in: " + err.Error())
		}
		undo.stack.Dir = dir
	}
	return undo
}

// command returns the line to print. It goes ahead only while the stack has the given digest.
func (u undoImport) command(digest string) string {
	if u.forced {
		return u.stack.ForcedImport(u.original, digest, u.plain)
	}
	return u.stack.Import(u.original, digest)
}
