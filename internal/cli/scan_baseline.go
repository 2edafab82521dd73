package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// readBaseline returns nil if none was asked for.
func (p *program) readBaseline(ctx context.Context, path string) (*fleet.Baseline, error) {
	if path == "" {
		return nil, nil
	}
	baseline, err := parseSource(ctx, p.fileSource(path), fleet.ParseBaseline)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w. To make it, run this once with --write-baseline in place of --baseline", err)
	}
	return baseline, err
}

// writeBaseline records the findings of a scan. It replaces no file but another baseline.
func (p *program) writeBaseline(ctx context.Context, path string, results []*fleet.Result) error {
	var failures []error
	for _, r := range results {
		if r.Status() == fleet.Unreadable {
			failures = append(failures, named(r.Name, r.Err))
		}
	}
	if failures != nil {
		return fmt.Errorf("%w\nThe baseline was not written, as it would lack that", errors.Join(failures...))
	}
	file, baseline := store.File{Path: path}, fleet.NewBaseline(results)
	if err := file.Check(); err != nil {
		return err
	}
	held, err := file.Read(ctx)
	if err != nil {
		return named(path, err)
	}
	if len(held) > 0 && !fleet.MayBeBaseline(held) {
		return fmt.Errorf("%s is not a baseline, so it is not overwritten; name another file", path)
	}
	if err := file.Replace(ctx, held, baseline.Encode()); err != nil {
		return err
	}
	p.warn("wrote " + path + ". With --baseline, a scan fails only on findings that it does not have")
	if old, err := fleet.ParseBaseline(held); err == nil {
		if dropped := old.Unscanned(results); dropped != nil {
			p.warn("warning: it no longer has these stacks, which were not scanned: " + words.Some(dropped, 5))
		}
	}
	return nil
}
