// Command catalog makes the catalog's table from the typings in the providers' npm SDKs.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	cache := flag.String("cache", defaultCache(), "`directory` that keeps the SDK tarballs")
	out := flag.String("o", "table.tsv", "`file` to write")
	flag.Parse()
	if err := run(context.Background(), *cache, *out); err != nil {
		fmt.Fprintln(os.Stderr, "catalog:", err)
		os.Exit(1)
	}
}

func defaultCache() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		dir = os.TempDir()
	}
	return filepath.Join(dir, "stack-doctor", "sdks")
}

func run(ctx context.Context, cache, out string) error {
	var sdks []sdk
	for _, p := range providers {
		for _, version := range p.versions {
			s, err := load(ctx, cache, p, version)
			if err != nil {
				return fmt.Errorf("@pulumi/%s@%s: %w", p.name, version, err)
			}
			sdks = append(sdks, s)
		}
	}
	rows, err := buildRows(sdks, exceptions)
	if err != nil {
		return err
	}
	printCounts(rows)
	return os.WriteFile(out, []byte(strings.Join(rows, "\n")+"\n"), 0o644)
}

// printCounts prints the figures that docs/catalog.md quotes.
func printCounts(rows []string) {
	for _, p := range providers {
		types, named := map[string]bool{}, map[string]bool{}
		for _, row := range rows {
			if !strings.HasPrefix(row, p.name+":") {
				continue
			}
			token, _, hasField := strings.Cut(row, "\t")
			types[token] = true
			if hasField {
				named[token] = true
			}
		}
		fmt.Printf("%s: %d types, %d with an autonamed input\n", p.name, len(types), len(named))
	}
}
