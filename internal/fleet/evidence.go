package fleet

import (
	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
)

// Evidence is what a scan knows beyond the state. Every command builds its scan's options from it, so that a scan,
// a repair and the guard all see the same findings.
type Evidence struct {
	// Config is never nil.
	Config *config.Config
	// Regenerated returns, by URN, the inputs for which a preview generates a new name. It is nil without a preview.
	Regenerated func(*snapshot.Snapshot) map[string][]string
}

// Options returns the options for a scan of one state.
func (e Evidence) Options(s *snapshot.Snapshot) doctor.Options {
	options := doctor.Options{Autonamed: e.Config.Autonamed}
	if e.Regenerated != nil {
		options.Regenerated = e.Regenerated(s)
	}
	return options
}

// Findings scans one state. The configuration's ignores and severities are not applied.
func (e Evidence) Findings(s *snapshot.Snapshot) []doctor.Finding { return guard.Scan(s, e.Options(s)) }
