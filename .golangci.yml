version: "2"

run:
  timeout: 10m

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - intrange
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  exclusions:
    presets: [std-error-handling]
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # ST1005 forbids capitals and full stops in errors; many here are
      # sentences that a person reads in chat.
      checks: [all, -ST1005]
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-return
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-naming
    # Imports point one way: see docs/architecture.md.
    depguard:
      rules:
        foundations:
          files: ["**/engine/**", "**/session/**", "**/store/**"]
          deny:
            - {pkg: github.com/agon-chat/agon/bot, desc: "the foundations know nothing of the bot"}
            - {pkg: github.com/agon-chat/agon/adapters, desc: "the foundations know no adapter"}
        engine:
          files: ["**/engine/**"]
          deny:
            - {pkg: github.com/agon-chat/agon/session, desc: "the foundations are independent"}
            - {pkg: github.com/agon-chat/agon/store, desc: "the foundations are independent"}
        session:
          files: ["**/session/**"]
          deny:
            - {pkg: github.com/agon-chat/agon/engine, desc: "the foundations are independent"}
            - {pkg: github.com/agon-chat/agon/store, desc: "the foundations are independent"}
        store:
          files: ["**/store/**"]
          deny:
            - {pkg: github.com/agon-chat/agon/engine, desc: "the foundations are independent"}
            - {pkg: github.com/agon-chat/agon/session, desc: "the foundations are independent"}
        bot:
          files: ["**/bot/**"]
          deny:
            - {pkg: github.com/agon-chat/agon/adapters, desc: "only cmd/agon chooses adapters"}
        adapters:
          files: ["**/adapters/**", "!**/e2e/**"]
          list-mode: lax
          allow: [github.com/agon-chat/agon/bot/chat]
          deny:
            - {pkg: github.com/agon-chat/agon/bot, desc: "adapters know only bot/chat and session"}
            - {pkg: github.com/agon-chat/agon/engine, desc: "adapters know only bot/chat and session"}
            - {pkg: github.com/agon-chat/agon/store, desc: "adapters know only bot/chat and session"}
        libraries:
          files: ["$all", "!**/adapters/**"]
          deny:
            - {pkg: github.com/slack-go/slack, desc: "only its adapter imports a platform's library"}
            - {pkg: github.com/bwmarrin/discordgo, desc: "only its adapter imports a platform's library"}
            - {pkg: github.com/sashabaranov/go-openai, desc: "only its adapter imports a provider's library"}
