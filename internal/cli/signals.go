package cli

import (
	"os"
	"os/signal"
	"syscall"
)

// holdSignals keeps signals from ending the process, from now until Run returns: a stack is about to be written,
// and the rollback and the undo still have to come. A closed pipe or terminal is passed over. The first Ctrl-C
// cancels the context as it always does, and the second closes abort, which ends the wait for an import.
func (p *program) holdSignals(abort chan<- struct{}) {
	if p.releaseSignals != nil {
		return
	}
	passedOver, stops, done := make(chan os.Signal, 1), make(chan os.Signal, 2), make(chan struct{})
	// Ignoring them instead would be inherited by pulumi.
	signal.Notify(passedOver, syscall.SIGHUP, syscall.SIGPIPE)
	signal.Notify(stops, os.Interrupt, syscall.SIGTERM)
	p.releaseSignals = func() {
		signal.Stop(passedOver)
		signal.Stop(stops)
		close(done)
	}
	go func() {
		for _, answer := range []func(){
			func() {
				p.warn("stopping; an import that has begun is finished first. Press Ctrl-C again to stop waiting for it.")
			},
			func() { close(abort) },
		} {
			select {
			case <-stops:
				answer()
			case <-done:
				return
			}
		}
	}()
}
