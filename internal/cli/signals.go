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
	passedOver := make(chan os.Signal, 1)
	stops := make(chan os.Signal, 2)
	done := make(chan struct{})
	// These are caught and dropped. With signal.Ignore, pulumi would inherit the setting.
	signal.Notify(passedOver, syscall.SIGHUP, syscall.SIGPIPE)
	signal.Notify(stops, os.Interrupt, syscall.SIGTERM)
	p.releaseSignals = func() {
		signal.Stop(passedOver)
		signal.Stop(stops)
		close(done)
	}
	waitForStop := func() bool {
		select {
		case <-stops:
			return true
		case <-done:
			return false
		}
	}
	go func() {
		if !waitForStop() {
			return
		}
		p.warn("stopping. An import that has begun will finish first; press Ctrl-C again to stop waiting for it.")
		if waitForStop() {
			close(abort)
		}
	}()
}
