package nature

import "strings"

// anyName stands for every name of a service that has no rule of its own.
const anyName = "*"

// A rule is one name in a table: "[section]", and below it "group: Name !Name".
type rule struct {
	section, group, name string
	holds                bool
}

func parseRules(table string) []rule {
	var rules []rule
	var sections []string
	for line := range strings.Lines(table) {
		line, _, _ = strings.Cut(line, "#")
		if strings.HasPrefix(line, "[") {
			sections = strings.Fields(strings.Trim(line, "[] \r\n"))
			continue
		}
		group, names, _ := strings.Cut(line, ":")
		for word := range strings.FieldsSeq(names) {
			name, denied := strings.CutPrefix(word, "!")
			for _, section := range sections {
				rules = append(rules, rule{section, group, name, !denied})
			}
		}
	}
	return rules
}

// A typeKey joins service and name, as a parameterized provider does: its index:RdsCluster is rds:Cluster.
type typeKey struct{ pkg, name string }

func keyOf(pkg, service, name string) typeKey {
	if service == "index" {
		service = ""
	}
	return typeKey{pkg, strings.ToLower(service + name)}
}

func indexTypes(rules []rule) map[typeKey]bool {
	index := make(map[typeKey]bool, len(rules))
	for _, r := range rules {
		index[keyOf(r.section, r.group, r.name)] = r.holds
	}
	return index
}

func indexWords(rules []rule) map[string]map[string]bool {
	index := map[string]map[string]bool{}
	for _, r := range rules {
		if index[r.section] == nil {
			index[r.section] = map[string]bool{}
		}
		index[r.section][strings.ToLower(r.name)] = r.holds
	}
	return index
}
