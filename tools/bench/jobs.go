//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// A job is one command, on files of a size n. Its name has a place for that size.
type job struct {
	name  string
	size  int
	write func(n int)
	args  []string
}

var (
	unmanaged = []string{"unmanaged", "--objects", otherFile, stateFile}
	migrate   = []string{"migrate", otherFile, stateFile, "-o", outFile}
)

var jobs = []job{
	{"`unmanaged` on %d labels", 300_000, writeLabels, unmanaged},
	{"`unmanaged` on %d objects of one name", 200_000, writeNamesakes, unmanaged},
	{"`migrate` with %d renames, on ten times as many resources", 2000, writeRenames, migrate},
	{"`--name` with 30 `*a?` groups, on %d long names", 10_000, writeLongNames,
		[]string{"list", "--name", strings.Repeat("*a?", 30) + "*b", stateFile}},
	{"`scan` of %d `{}` entries", 300_000, writeEmptyEntries, []string{"scan", stateFile}},
}

// refusals are the jobs that are past a limit.
var refusals = []job{
	{"a gzip of %d `{}` entries", 30_000_000, writeEmptyEntries, []string{"scan", stateFile}},
	{"a gzip of %d dependencies", 30_000_000, writeDependencies, []string{"scan", stateFile}},
	{"a migration of %[1]d aliased steps, each with %[1]d aliased preconditions", 400, writeAliasedSteps, migrate},
	{"a listing of %[1]d aliased lists, each with %[1]d aliased objects", 1000, writeAliasedObjects, unmanaged},
}

func configMap(namespace, name string, labels object) object {
	metadata := object{"namespace": namespace, "name": name, "labels": labels}
	return object{"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}
}

// saveConfigMaps writes a listing of the objects, and a state that has every second one.
func saveConfigMaps(objects ...object) {
	s := statetest.New("dev")
	for i := 0; i < len(objects); i += 2 {
		s.Custom("kubernetes:core/v1:ConfigMap", fmt.Sprint("r", i), fmt.Sprint("id", i), objects[i], objects[i])
	}
	save(stateFile, s.Export())
	save(otherFile, statetest.Encode(object{"kind": "List", "items": objects}))
}

func writeLabels(n int) {
	labels := object{}
	for i := range n {
		labels[fmt.Sprint("example.com/label", i)] = "value"
	}
	saveConfigMaps(configMap("default", "managed", labels), configMap("default", "other", labels))
}

func writeNamesakes(n int) {
	objects := make([]object, n)
	for i := range objects {
		objects[i] = configMap(fmt.Sprint("team", i), "settings", nil)
	}
	saveConfigMaps(objects...)
}

func writeRenames(n int) {
	s := statetest.New("dev")
	chain(s, s.Root(), 10*n)
	migration := []byte("version: 1\nsteps:\n")
	for i := range n {
		migration = fmt.Appendf(migration, "- rename: {name: r%d, to: renamed%[1]d}\n", 10*i)
	}
	save(stateFile, s.Export())
	save(otherFile, migration)
}

func writeLongNames(n int) {
	s := statetest.New("dev")
	for i := range n {
		s.Add(s.Root(), statetest.Component, fmt.Sprint(strings.Repeat("a", 200), i))
	}
	s.Add(s.Root(), statetest.Component, strings.Repeat("a", 200)+"b")
	save(stateFile, s.Export())
}

func saveCompressed(resources string) {
	var compressed bytes.Buffer
	out := gzip.NewWriter(&compressed)
	must(fmt.Fprint(out, `{"version":3,"deployment":{"resources":[`, resources, `]}}`))
	check(out.Close())
	save(stateFile, compressed.Bytes())
}

func writeEmptyEntries(n int) { saveCompressed(strings.Repeat("{},", n-1) + "{}") }

func writeDependencies(n int) {
	saveCompressed(`{"dependencies":[` + strings.Repeat(`"u",`, n-1) + `"u"]}`)
}

// aliases returns a list of an anchored value and n-1 aliases to it.
func aliases(anchor, value string, n int) string {
	return "[&" + anchor + " " + value + strings.Repeat(", *"+anchor, n-1) + "]"
}

func saveBesideState(yaml string) {
	save(stateFile, statetest.New("dev").Export())
	save(otherFile, []byte(yaml))
}

func writeAliasedSteps(n int) {
	saveBesideState("version: 1\nsteps: " +
		aliases("s", "{protect: {name: web}, require: "+aliases("p", "{name: web}", n)+"}", n))
}

func writeAliasedObjects(n int) {
	saveBesideState("kind: List\nitems: " +
		aliases("l", "{kind: List, items: "+aliases("o", "{apiVersion: v1, kind: Pod, metadata: {name: a}}", n)+"}", n))
}
