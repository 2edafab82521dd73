package explain

import "github.com/stack-doctor/stack-doctor/internal/text/suggest"

// commandNumbers gives equal commands one number. Many causes may share one long command, which it reads only once.
type commandNumbers struct {
	byText map[string]int
	byArgs map[sharedArgs]int
}

// sharedArgs tells a list of arguments by its memory.
type sharedArgs struct {
	first *string
	count int
}

func newCommandNumbers() commandNumbers {
	return commandNumbers{map[string]int{}, map[sharedArgs]int{}}
}

func (n commandNumbers) of(command suggest.Command) int {
	const long = 32
	if len(command.Args) < long {
		return n.ofText(command.String())
	}
	args := sharedArgs{&command.Args[0], len(command.Args)}
	if n.byArgs[args] == 0 {
		n.byArgs[args] = n.ofText(command.String())
	}
	return n.byArgs[args]
}

func (n commandNumbers) ofText(text string) int {
	if n.byText[text] == 0 {
		n.byText[text] = len(n.byText) + 1
	}
	return n.byText[text]
}
