package report

import (
	"io"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

type jsonUpdate struct {
	Checkpoint  string        `json:"checkpoint"`
	Kind        string        `json:"kind"`
	Result      string        `json:"result"`
	Time        time.Time     `json:"time"`
	CLIVersion  string        `json:"cliVersion"`
	Resources   int           `json:"resources"`
	Errors      int           `json:"errors"`
	Error       string        `json:"error,omitempty"`
	Unfinished  bool          `json:"unfinished"`
	Introduced  []jsonFinding `json:"introduced"`
	Deleted     []string      `json:"deleted"`
	Dropped     []string      `json:"dropped"`
	Unaccounted []jsonDrop    `json:"unaccounted"`
	Commands    []string      `json:"commands"`
}

type jsonDrop struct {
	Kind      fleet.DropKind `json:"kind"`
	URN       string         `json:"urn"`
	ID        string         `json:"id"`
	NewID     string         `json:"newId,omitempty"`
	Uncertain bool           `json:"uncertain"`
	MovedTo   string         `json:"movedTo,omitempty"`
}

func jsonDrops(drops []*fleet.Drop) []jsonDrop {
	list := make([]jsonDrop, len(drops))
	for i, d := range drops {
		list[i] = jsonDrop{d.Kind, d.URN, d.ID, d.NewID, d.Uncertain, d.MovedTo}
	}
	return list
}

// HistoryJSON writes the history for programs.
func HistoryJSON(out io.Writer, h *fleet.History) error {
	document := struct {
		SchemaVersion int          `json:"schemaVersion"`
		Stack         string       `json:"stack"`
		Unread        int          `json:"unread"`
		Updates       []jsonUpdate `json:"updates"`
		Orphans       []jsonDrop   `json:"orphans"`
		LastHealthy   string       `json:"lastHealthy"`
	}{SchemaVersion: schemaVersion, Stack: h.Stack.Name, Unread: h.Unread, Orphans: jsonDrops(h.Orphans())}
	for _, u := range h.Updates {
		document.Updates = append(document.Updates, jsonUpdateOf(h, u))
	}
	if h.Healthy != nil {
		document.LastHealthy = h.Healthy.Name
	}
	return writeJSON(out, document)
}

func jsonUpdateOf(h *fleet.History, u *fleet.Update) jsonUpdate {
	update := jsonUpdate{
		Checkpoint:  u.Name,
		Kind:        u.Kind,
		Result:      u.Result,
		Time:        u.Time,
		CLIVersion:  u.CLIVersion,
		Resources:   u.Resources,
		Errors:      u.Errors,
		Unfinished:  u.Unfinished,
		Introduced:  jsonFindings(u.Introduced, suggest.Target{Stack: h.Stack}),
		Deleted:     orEmpty(u.Deleted),
		Dropped:     []string{},
		Unaccounted: jsonDrops(u.Drops),
		Commands:    orEmpty(h.RestoreCommands(u)),
	}
	for _, d := range u.Drops {
		if d.Kind != fleet.ChangedID && d.MovedTo == "" {
			update.Dropped = append(update.Dropped, d.URN)
		}
	}
	if u.Err != nil {
		update.Error = u.Err.Error()
	}
	return update
}
