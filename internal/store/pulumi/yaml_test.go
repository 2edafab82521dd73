package pulumi

import (
	"fmt"
	"strings"
	"testing"
)

func TestAProjectKeepsTheFieldsThatCanBeRead(t *testing.T) {
	project := parseProject("", []byte("backend: [a]\n<<: {name: shop}\nstackConfigDir: config\n"))
	if project.Name != "shop" || project.StackConfigDir != "config" {
		t.Errorf("%+v", project)
	}
}

func TestAStackConfigIsReadWithinLimits(t *testing.T) {
	const text = "encryptionsalt: salt\nconfig: {b: [{c: {secure: x}}], <<: {a: {secure: x}}, plain: x}"
	config, err := parseStackConfig("file", []byte(text))
	if got := fmt.Sprint(config.Salt, config.Secure, err); got != "salt[a b[0].c] <nil>" {
		t.Error(got)
	}
	for text, want := range map[string]string{
		"config: {a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "}": "file: line 1: the YAML nests",
		"config: {a: *password}": "file is not a stack's configuration",
	} {
		if _, err := parseStackConfig("file", []byte(text)); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
