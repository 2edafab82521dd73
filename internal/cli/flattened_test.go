package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// flatten does to decoded JSON what ConvertTo-Json does below its depth. objectText renders an object.
func flatten(value any, depth int, objectText func(object) string) any {
	switch value := value.(type) {
	case object:
		if depth < 0 {
			return objectText(value)
		}
		flat := object{}
		for key, member := range value {
			flat[key] = flatten(member, depth-1, objectText)
		}
		return flat
	case []any:
		flat := make([]any, len(value))
		for i, element := range value {
			flat[i] = flatten(element, depth-1, objectText)
		}
		if depth < 0 {
			return strings.TrimSpace(fmt.Sprintln(flat...))
		}
		return flat
	}
	return value
}

func customObjectText(value object) string {
	var members []string
	for _, key := range slices.Sorted(maps.Keys(value)) {
		text := fmt.Sprint(value[key])
		switch value[key].(type) {
		case object:
			text = ""
		case []any:
			text = "System.Object[]"
		}
		members = append(members, key+"="+text)
	}
	return "@{" + strings.Join(members, "; ") + "}"
}

func flattened(t *testing.T, export []byte, depth int, objectText func(object) string) []byte {
	t.Helper()
	var document object
	if err := json.Unmarshal(export, &document); err != nil {
		t.Fatal(err)
	}
	return statetest.Encode(flatten(document, depth, objectText))
}

func deepState() *statetest.State {
	s := statetest.New("dev")
	spec := object{"template": object{"containers": []object{{"limits": object{"memory": "1Gi"}}}}}
	s.Custom("acme:index:Service", "web", "1", object{"spec": spec}, object{"spec": spec})
	return s
}

func TestAFlattenedStateIsRefusedAtEveryDepth(t *testing.T) {
	export := deepState().Export()
	const wholeFrom = 9
	for _, objectText := range []func(object) string{
		customObjectText,
		func(object) string { return "System.Collections.Hashtable" },
		func(object) string { return "System.Management.Automation.OrderedHashtable" },
	} {
		for depth := range wholeFrom {
			for _, form := range [][]byte{export, statetest.Checkpoint("dev", export)} {
				scan := pipe(t, flattened(t, form, depth, objectText), "scan")
				scan.exits(2).says("ConvertTo-Json", fmt.Sprint("depth ", depth))
			}
		}
		pipe(t, flattened(t, export, wholeFrom, objectText), "scan").exits(0)
	}

	s := statetest.New("dev")
	s.Role(s.Root(), "only-lists")
	pipe(t, flattened(t, s.Export(), 4, customObjectText), "scan").exits(2).says("ConvertTo-Json")
}

func TestNothingIsWrittenFromAFlattenedState(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "flat.json", flattened(t, deepState().Export(), 5, customObjectText))
	write(t, "state.json", statetest.New("dev").Export())
	write(t, "migration.yaml", "version: 1\nsteps:\n- retain: {name: web}\n")
	for _, args := range [][]string{
		{"fix", "flat.json"},
		{"edit", "retain", "--name", "web", "flat.json"},
		{"migrate", "migration.yaml", "flat.json"},
		{"restore", "--from", "flat.json", "state.json"},
	} {
		run(t, append(args, "-o", "out.json")...).exits(2).says("ConvertTo-Json")
		if _, err := os.Stat("out.json"); err == nil {
			t.Fatalf("%q wrote a file", args)
		}
	}
}

func TestPowerShellInAProgramIsNotFlattening(t *testing.T) {
	for _, inputs := range []object{
		{"script": "$h = @{a=b; c=System.Object[]}"},
		{"arguments": "@{Name='web'; Port=80}"},
		{"arguments": "@{ Name = web }"},
		{"arguments": "@{a=1; b=2}"},
		{"arguments": "@{Path=$env:TEMP; Mode=fast}"},
		{"expression": "@{if(equals(variables('a=b')))}"},
		{"expression": "@{item().name}"},
		{"type": "System.Object[]"},
		{"note": "System.Object[] is an array"},
		{"stdout": "@{a=; b=System.Object[]}"},
		{"__defaults": []string{"class"}, "class": "System.String"},
		{"class": "System.Collections.Hashtable", "tags": object{"deeper": "yes"}},
		{"text": "@{team=web}", "tags": object{"deeper": "yes"}},
	} {
		s := statetest.New("dev")
		s.Custom("acme:index:Job", "job", "1", inputs, inputs)
		if found := findings(t, s.Export()); len(found) > 0 {
			t.Errorf("%v: %v", inputs, found)
		}
	}
}

func TestWhatRemainsOfFlatteningAfterAnUpdateIsFound(t *testing.T) {
	secret := customObjectText(statetest.Ciphertext("hidden"))
	for text, code := range map[string]int{secret: 1, "@{labels=; containers=System.Object[]}": 0} {
		s := deepState()
		s.Custom("acme:index:Job", "job", "2", nil, object{"spec": text})
		scan := pipe(t, s.Export(), "scan").exits(code).says("value-flattened", "outputs.spec", "--overwrite")
		if strings.Contains(scan.output(), "hidden") {
			t.Errorf("the value is printed: %s", scan)
		}
	}
}
