// Command stack-doctor diagnoses and repairs Pulumi state.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/stack-doctor/stack-doctor/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets an import that has begun finish. A second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
