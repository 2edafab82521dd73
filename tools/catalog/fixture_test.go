package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// files maps a path inside the package to its text.
type files map[string]string

// add writes a resource as an SDK would. A member is "name", "name?" or a line of its own,
// such as a comment or a declaration with another type.
func (f files) add(token string, members ...string) files {
	stem, class := fileOf(token)
	f[stem+class+".js"] = fmt.Sprintf(
		"class %[1]s extends pulumi.CustomResource {\n}\n%[1]s.__pulumiType = '%[2]s';\n", class, token)
	f[stem+class+".d.ts"] = fmt.Sprintf("export declare class %s extends pulumi.CustomResource {\n"+
		"    readonly name: pulumi.Output<string>;\n}\n", class) +
		declare(class+"State", "pulumi.Input<string>", "name?") +
		declare(class+"Args", "pulumi.Input<string>", members...)
	return f
}

// addAzure writes a resource whose getter requires all of its members.
func (f files) addAzure(token string, members ...string) files {
	stem, class := fileOf(token)
	required := strings.Fields(strings.ReplaceAll(strings.Join(members, " "), "?", ""))
	getter := "Get" + strings.ToUpper(class[:1]) + class[1:] + "Args"
	f[stem+"get"+class+".d.ts"] = declare(getter, "string", append(required, "expand?")...)
	return f.add(token, append(members, "location?")...)
}

func fileOf(token string) (dir, class string) {
	parts := strings.Split(token, ":")
	return parts[1] + "/", parts[2]
}

func declare(iface, typ string, members ...string) string {
	lines := []string{"export interface " + iface + " {"}
	for _, m := range members {
		if !strings.Contains(m, " ") {
			m += ": " + typ + ";"
		}
		lines = append(lines, "    "+m)
	}
	return strings.Join(lines, "\n") + "\n}\n"
}

func (f files) tarball(t *testing.T) *bytes.Buffer {
	t.Helper()
	var buf bytes.Buffer
	zipped := gzip.NewWriter(&buf)
	w := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		must(t, w.WriteHeader(&tar.Header{Name: "package/" + name, Size: int64(len(f[name]))}))
		_, err := w.Write([]byte(f[name]))
		must(t, err)
	}
	must(t, w.Close())
	must(t, zipped.Close())
	return &buf
}

func (f files) sdk(t *testing.T, major int, r rule) sdk {
	t.Helper()
	resources, err := readResources(f.tarball(t))
	must(t, err)
	return sdk{major: major, rule: r, resources: resources}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantRows compares with the table's rows, written with | between the columns.
func wantRows(t *testing.T, sdks []sdk, exceptions []exception, want ...string) {
	t.Helper()
	rows, err := buildRows(sdks, exceptions)
	must(t, err)
	if got, want := strings.ReplaceAll(strings.Join(rows, "\n"), "\t", "|"), strings.Join(want, "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
