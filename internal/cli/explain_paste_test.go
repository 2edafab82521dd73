package cli

import (
	"strings"
	"testing"
)

func TestAPastesSecretsAreNotPrinted(t *testing.T) {
	const header = "Previewing update (dev):\n+-aws:rds/instance:Instance: (replace)\n    [id=db-1]\n" +
		"    [urn=urn:pulumi:dev::shop::aws:rds/instance:Instance::db]\n"
	const secret = "+-kubernetes:core/v1:Secret: (replace)\n    [id=web/keys]\n" +
		"    [urn=urn:pulumi:dev::shop::kubernetes:core/v1:Secret::keys]\n"
	for name, paste := range map[string]string{
		"a change":         header + `  ~ password: "HUSH-1" => "HUSH-2"`,
		"an addition":      header + "  + auth: {\n      + apiToken: \"HUSH-1\"\n    }",
		"a list":           header + "  ~ passwords: [\n      ~ [0]: \"HUSH-1\" => \"HUSH-2\"\n    ]",
		"another type":     header + "  - settings: {\n      - password: \"HUSH-1\"\n    }\n  + settings: [unknown]",
		"JSON in a string": header + "  ~ config: (json) {\n      ~ clientSecret: \"HUSH-1\" => \"HUSH-2\"\n    }",
		"a string's lines": header + "  ~ privateKey:\n      - HUSH-1\n      + HUSH-2",
		"a script's lines": header + "  ~ userData:\n      - DB_PASSWORD=HUSH-1\n      + DB_PASSWORD=HUSH-2",
		"a damaged line":   header + `  ~ password: "HUSH-1" => "HUSH: 2`,
		"a wrapped line":   header + "  ~ size: 1 => 2\n  ~ password: \"HUSH-1\nHUSH: 2\" => \"HUSH-3\"",
		"a named variable": header + "  ~ env: [\n      ~ [0]: {\n            name : \"DB_PASSWORD\"\n" +
			"          ~ value: \"HUSH-1\" => \"HUSH-2\"\n        }\n    ]",
		"a copy":           header + "  ~ url: \"db/HUSH-ONE\" => \"db/x\"\n    password: \"HUSH-ONE\"",
		"a Secret's data":  secret + "  ~ data: {\n      ~ a: \"HUSH-1\" => \"HUSH-2\"\n    }",
		"a Secret's lines": secret + "  ~ stringData: {\n      ~ a:\n          - HUSH-1\n          + HUSH-2\n    }",
		"an error":         header + "error: invalid config\n  password: \"HUSH-1\"\nerror: preview failed",
		"an error's copy":  header + "  ~ password: \"HUSH-ONE\" => \"x\"\nerror: HUSH-ONE is wrong",
		"a lost header":    `  ~ password: "HUSH-1" => "HUSH-2"`,
		"an output":        header + "  ~ size: 1 => 2\nOutputs:\n  + token: \"HUSH-1\"",
	} {
		for _, format := range []string{"text", "json", "markdown"} {
			got := pipe(t, []byte(paste+"\n"), "explain", "--verbose", "--format", format)
			if got.code == 0 || strings.Contains(got.output(), "HUSH") {
				t.Errorf("%s: %s", name, got)
			}
		}
	}
}
