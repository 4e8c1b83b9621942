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
    - forbidigo
    - gocognit
    - intrange
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [forbidigo], text: "the core", path-except: bot/internal/core/}
      - {linters: [forbidigo], text: "the core", path: _test\.go}
      - {linters: [forbidigo], text: "a face", path-except: bot/internal/face/}
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: '^chat\.(Message|Block|Span|Button|Form|Field|Delivery|Command|Args)$', msg: "the core knows no chat message"}
        - {pattern: '^store\.(NewTable|Table)', msg: "a face touches no table"}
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
          arguments: [disable-stuttering-check] # a notice's name ends in Notice, whatever its package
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
            - {pkg: github.com/agon-chat/agon/internal/app, desc: "internal/app is built on the foundations"}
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
        core:
          files: ["**/bot/internal/core/**", "!$test"]
          deny:
            - {pkg: github.com/agon-chat/agon/bot/internal/face, desc: "the core knows no face"}
            - {pkg: github.com/agon-chat/agon/bot/internal/machinery/view, desc: "the core knows no chat message or button"}
            - {pkg: github.com/agon-chat/agon/bot/internal/machinery/outbox, desc: "the core sends notices, not letters"}
            - {pkg: github.com/agon-chat/agon/bot/internal/machinery/chart, desc: "faces draw"}
        machinery:
          files: ["**/bot/internal/machinery/**", "!$test"]
          deny:
            - {pkg: github.com/agon-chat/agon/bot/internal/core, desc: "the machinery knows no feature"}
            - {pkg: github.com/agon-chat/agon/bot/internal/face, desc: "the machinery knows no face"}
        slash:
          files: ["**/bot/internal/face/slash/**"]
          list-mode: lax
          allow: [github.com/agon-chat/agon/bot/internal/face/slash]
          deny:
            - {pkg: github.com/agon-chat/agon/bot/internal/face, desc: "faces do not import one another"}
        web:
          files: ["**/bot/internal/face/web/**"]
          list-mode: lax
          allow: [github.com/agon-chat/agon/bot/internal/face/web]
          deny:
            - {pkg: github.com/agon-chat/agon/bot/internal/face, desc: "faces do not import one another"}
            - {pkg: github.com/agon-chat/agon/bot/internal/machinery/outbox, desc: "the site sends no chat message"}
            - {pkg: text/template, desc: "pages use html/template, which keeps text as text"}
        api:
          files: ["**/bot/internal/face/api/**", "!$test"]
          deny:
            - {pkg: github.com/agon-chat/agon/bot/internal/face, desc: "faces do not import one another"}
        base:
          files: ["**/internal/base/**"]
          deny:
            - {pkg: github.com/agon-chat/agon/engine, desc: "internal/base lies below the foundations"}
            - {pkg: github.com/agon-chat/agon/session, desc: "internal/base lies below the foundations"}
            - {pkg: github.com/agon-chat/agon/store, desc: "internal/base lies below the foundations"}
            - {pkg: github.com/agon-chat/agon/internal/app, desc: "internal/base lies below the foundations"}
            - {pkg: github.com/agon-chat/agon/bot, desc: "internal/base lies below the foundations"}
        app:
          files: ["**/internal/app/**"]
          deny:
            - {pkg: github.com/agon-chat/agon/bot, desc: "internal/app lies below the bot"}
            - {pkg: github.com/agon-chat/agon/adapters, desc: "internal/app lies below the adapters"}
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
