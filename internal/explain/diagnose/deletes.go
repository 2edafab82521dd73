package diagnose

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// An obstacle is why a provider refuses a delete, with the settings that would let it go ahead.
type obstacle struct {
	words    *pattern.Regexp
	reason   string
	settings []deleteSetting
}

type deleteSetting struct {
	purpose, key string
	value        []string // as edit set takes it
}

var isTrue = []string{"--json", "true"}

var obstacles = []obstacle{
	{
		anyOf("BucketNotEmpty|containing objects without .force_destroy"), "the bucket is not empty",
		[]deleteSetting{{"delete it, and destroy every object and version in it", "forceDestroy", isTrue}},
	},
	{
		anyOf("RepositoryNotEmpty"), "the repository is not empty",
		[]deleteSetting{{"delete it, and destroy every image in it", "forceDelete", isTrue}},
	},
	{
		anyOf("HostedZoneNotEmpty"), "the zone is not empty",
		[]deleteSetting{{"delete it, and destroy every record in it", "forceDestroy", isTrue}},
	},
	{
		anyOf("(?i:final_?snapshot_?identifier) is required"), "the database needs a name for its final snapshot",
		[]deleteSetting{
			{"delete it, and keep its data in a snapshot", "finalSnapshotIdentifier", []string{"--value", anySnapshot}},
			{"delete it, and destroy its data with no snapshot", "skipFinalSnapshot", isTrue},
		},
	},
	{
		anyOf("without setting deletion_protection ?= ?false|deletion_protection is set to true"),
		"the object has deletionProtection",
		[]deleteSetting{{"delete it, and destroy its data", "deletionProtection", []string{"--json", "false"}}},
	},
	{
		anyOf("Cannot delete protected (?:DB Instance|Cluster)", "protected against deletion",
			"cannot be deleted because deletion protection is enabled"),
		"the object has deletion protection in the cloud, and only there can that be turned off", nil,
	},
}

func anyObstacle() *pattern.Regexp {
	var patterns []string
	for _, o := range obstacles {
		patterns = append(patterns, o.words.String())
	}
	return anyOf(patterns...)
}

var deleteRefused = &Error{
	Kind:  "delete-refused",
	Title: "A delete is refused",
	Samples: []string{
		"BucketNotEmpty: The bucket you tried to delete is not empty",
		"RDS Cluster FinalSnapshotIdentifier is required when a final snapshot is required",
		"final_snapshot_identifier is required when skip_final_snapshot is false",
		"RepositoryNotEmptyException: The repository cannot be deleted because it still contains images",
		"HostedZoneNotEmpty: The specified hosted zone contains non-required resource record sets",
		"cannot destroy instance without setting deletion_protection=false",
		"Cannot delete protected DB Instance, please disable deletion protection and try again",
	},
	Meaning: "the object cannot be deleted as it is",
	Cure: "If you did not mean to delete the object, stop here, and see why the update does. " +
		"A delete takes its settings from the state, so a change to the program alone does not reach it. " +
		"Choose one option, and then run the update again. An object that is retained or forgotten stays in the " +
		"cloud with its data and its costs, and Pulumi no longer manages it.",
	NotRun:  "all but the first two, which a test provider gives under the real bridge.",
	verdict: explain.Real,
	words:   wording{relayed: anyObstacle()},
	tailor:  tailorDeleteRefused,
}

func tailorDeleteRefused(m *match) bool {
	o := obstacles[slices.IndexFunc(obstacles, func(o obstacle) bool { return o.words.MatchString(m.text) })]
	m.takeOnlyStep(preview.Delete, preview.Replace)
	m.takeOnlyNamed(func(r *snapshot.Resource) bool { return m.HoldsData(r.URN) })
	m.cause.Message = "the delete is refused, because " + o.reason
	if m.noteIfSettled() {
		return true
	}
	entry, selection := m.failedEntry()
	if entry != nil && entry.Delete {
		m.cause.Message += ". It is the old object of a replacement, and the new one is already in use"
	}
	if strings.HasSuffix(snapshot.PackageOf(m.cause.URN.Parts().Type), "-native") { // these have no such settings
		o.settings = nil
	}
	for _, s := range o.settings {
		paths := []string{"--path", "inputs." + s.key, "--path", "outputs." + s.key}
		m.offer(s.purpose, suggest.Doctor("edit", "set").With(slices.Concat(selection, paths, s.value)...))
	}
	m.offer("retain it: the update drops the entry, and abandons the object",
		suggest.Doctor("edit", "retain").With(selection...))
	m.offer("forget it now, and abandon the object", m.forget())
	return true
}
