package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

func chatCommand(s *session) *cobra.Command {
	c := &chat{session: s}
	cmd := &cobra.Command{Use: "chat AGENT", Short: "Talk with an assistant, and decide on its drafts", Args: exactly(1),
		RunE: s.asMember(func(ctx context.Context, args []string) error {
			if s.json {
				return errors.New("chat is for people: use ask with --json")
			}
			c.agent = args[0]
			return c.run(ctx)
		})}
	cmd.Flags().StringVar(&c.thread, "thread", "", "continue this thread")
	return cmd
}

type chat struct {
	*session
	agent, thread string
	speech        kaopu.Language
	lines         chan string
	// readErr is set before lines is closed.
	readErr error
}

func (c *chat) run(ctx context.Context) error {
	if err := c.welcome(ctx); err != nil {
		return err
	}
	c.lines = make(chan string)
	reading, done := context.WithCancel(ctx)
	defer done()
	go c.read(reading)
	text, more := c.prompt(ctx, "\n> ")
	for more {
		if text != "" {
			if text, more = c.exchange(ctx, text); text != "" || !more {
				continue
			}
		}
		text, more = c.prompt(ctx, "\n> ")
	}
	if c.thread != "" {
		fmt.Fprintf(c.err, "\n%s%s\n", words.In(c.speech, "toContinue"), c.commandLine("chat", c.agent, "--thread", c.thread))
	}
	if text == endOfInput {
		return c.readErr
	}
	return nil
}

func (c *chat) welcome(ctx context.Context) error {
	agents := c.app.Catalog(ctx).Agents
	i := slices.IndexFunc(agents, func(a core.AgentInfo) bool { return a.Name == c.agent })
	if i < 0 {
		_, err := c.app.Start(ctx, kaopu.Ask{Agent: c.agent}) // Its error lists the agents.
		return err
	}
	if c.thread != "" {
		if _, err := c.app.Thread(ctx, c.thread); err != nil {
			return err
		}
	}
	c.speech = c.language("")
	c.printOffline(c.speech)
	fmt.Fprintln(c.err, words.In(c.speech, "welcome"))
	for _, starter := range agents[i].Starters {
		fmt.Fprintln(c.err, " ", starter.In(c.speech))
	}
	return nil
}

func (c *chat) read(ctx context.Context) {
	defer close(c.lines)
	scanner := bufio.NewScanner(c.terminal.In)
	scanner.Buffer(nil, 16*core.MaxText)
	for scanner.Scan() {
		select {
		case c.lines <- strings.TrimSpace(scanner.Text()):
		case <-ctx.Done():
			return
		}
	}
	c.readErr = scanner.Err()
}

const endOfInput = "\x04"

// prompt returns the next line, or false if the user leaves.
func (c *chat) prompt(ctx context.Context, prompt string) (line string, more bool) {
	fmt.Fprint(c.out, prompt)
	select {
	case line, open := <-c.lines:
		if !open {
			return endOfInput, false
		}
		return line, line != "/quit" && line != "/exit"
	case <-ctx.Done():
		return "", false
	}
}

// exchange takes a turn and asks about its drafts. If the user says something
// else in place of a decision, that is returned as the next message.
func (c *chat) exchange(ctx context.Context, text string) (next string, more bool) {
	result, err := c.turn(ctx, kaopu.Ask{Agent: c.agent, Thread: c.thread, Text: text})
	if err != nil {
		fmt.Fprintln(c.err, err)
	}
	if result.Text != "" {
		c.thread, c.speech = result.Thread, c.language(result.Text)
	} else if result.Thread != "" {
		c.thread = result.Thread
	}
	for drafts := result.Drafts; len(drafts) > 0; drafts = drafts[1:] {
		draft := drafts[0]
		if draft.State != kaopu.Pending {
			continue
		}
		if c.printDraft(draft, result.Text, c.speech); !draft.AwaitsRequester() {
			c.printDecisions(draft, c.speech)
			continue
		}
		answer, more := c.prompt(ctx, words.In(c.speech, "askConfirm"))
		switch strings.ToLower(answer) {
		case "y", "yes", "是", "确认":
			err = c.confirm(ctx, draft.ID, draft.Hash)
		case "n", "no", "否", "不", "拒绝":
			err = c.reject(ctx, draft.ID)
		default:
			return answer, more
		}
		if err != nil {
			fmt.Fprintln(c.err, err)
		} else {
			drafts = append(drafts, c.followUp(ctx, draft.ID).Drafts...)
		}
		if fresh := freshDraft(err); fresh != nil {
			drafts = append(drafts, *fresh)
		}
	}
	return "", ctx.Err() == nil
}
