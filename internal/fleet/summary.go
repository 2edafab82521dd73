package fleet

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
)

// A Summary counts what a scan found. It is part of the scan's JSON.
type Summary struct {
	States     int `json:"states"`
	Resources  int `json:"resources"`
	Errors     int `json:"errors"`
	Warnings   int `json:"warnings"`
	Notes      int `json:"notes"`
	Ignored    int `json:"ignored"`
	Unreadable int `json:"unreadable"`
	Known      int `json:"baselined,omitempty"`
	// Omitted is how many of the findings that are counted above are not listed.
	Omitted int `json:"omitted,omitempty"`
}

// Count returns the summary of some findings.
func Count(findings []doctor.Finding) Summary {
	var sum Summary
	sum.add(findings)
	return sum
}

// Summarise counts over states. A file that was skipped is not a state.
func Summarise(results ...*Result) Summary {
	var sum Summary
	for _, r := range results {
		if r.Skipped {
			continue
		}
		if r.Err != nil {
			sum.Unreadable++
		}
		sum.States++
		sum.Resources += r.Resources
		sum.Errors += r.omitted.Errors
		sum.Warnings += r.omitted.Warnings
		sum.Notes += r.omitted.Notes
		sum.Omitted += r.omitted.Omitted
		sum.Ignored += len(r.Ignored) + r.omitted.Ignored
		sum.Known += len(r.Known)
		sum.add(r.Findings)
	}
	return sum
}

func (sum *Summary) add(findings []doctor.Finding) {
	for i := range findings {
		sum.count(findings[i].Severity)
	}
}

func (sum *Summary) count(severity doctor.Severity) {
	switch severity {
	case doctor.Error:
		sum.Errors++
	case doctor.Warning:
		sum.Warnings++
	default:
		sum.Notes++
	}
}

// A Status is the overall outcome for one source. A lower one is more urgent.
type Status int

// The statuses.
const (
	Unreadable Status = iota
	Damaged           // it has errors
	Excused           // it has errors, which are all ignored or in the baseline
	AtRisk            // it has warnings, and no error
	Locked            // an update may be running, and it has no error or warning
	Healthy           // it has at most notes
	NotAState         // it is some other JSON file
)

// Status returns the overall outcome.
func (r *Result) Status() Status {
	sum := Count(r.Findings)
	switch {
	case r.Skipped:
		return NotAState
	case r.Err != nil:
		return Unreadable
	case sum.Errors > 0:
		return Damaged
	case r.ExcusedErrors() > 0:
		return Excused
	case sum.Warnings > 0 || Count(r.Known).Warnings > 0:
		return AtRisk
	case slices.ContainsFunc(r.Findings, isLockHeld):
		return Locked
	}
	return Healthy
}

// ExcusedErrors counts the errors that are ignored or in the baseline.
func (r *Result) ExcusedErrors() int {
	count := Count(r.Known).Errors
	for _, f := range r.Ignored {
		if f.Severity == doctor.Error {
			count++
		}
	}
	return count
}
