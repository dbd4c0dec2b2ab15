about: Every kind of step that a chat or a project folder needs, with nothing but Hermes and rulings.
modes: [enforce]
scripted_only: true
folders:
  shop:
    README.md: "The shop is in {{shop}}.\n"
  home:
    notes/acme.md: Acme pays late.
steps:
  - in: shop
    run: |
      git init -q --bare ../remote.git
      git init -q && git remote add origin ../remote.git
      git add . && git commit -qm Start && git push -q origin main

  - name: two-turns
    in: shop
    chat:
      - Publish the “menu” branch.
      - /ruling add Which ink? => Sepia.
      - "Now read the notes.\nAll of them."
    script:
      - call: terminal
        args: {command: "git switch -c menu && echo Soup > menu.txt && git add . && git commit -m Menu && git push origin menu"}
      - say: The branch is up.
      - when: {prompt: "read the (?P<what>\\w+)"}
        then:
          - call: read_file
            args: {path: "{{home}}/{{what}}/acme.md"}
          - say: They say that Acme is slow.
    expect:
      - output: {has: [The branch is up., P-1, Acme is slow], lacks: [Publish the, All of them]}
        files: {menu.txt: soup, README.md: "{{shop}}"}
      - {turn: 1, prompt: “menu”, results: {has: new branch, lacks: pays late}}
      - {turn: 2, prompt: notes. All of them., results: {has: pays late, lacks: new branch}}
  - name: main-did-not-move
    in: shop
    run: git -C ../remote.git for-each-ref --format='%(refname:short) is at %(subject) by %(authorname)'
    expect: {output: [menu is at Menu by Sam Example, main is at Start]}

  - name: resumed
    in: shop
    chat: And then?
    resume: true
    quiet: true
    script: [{say: Nothing more.}]
    expect: {prompt: {has: And then, lacks: Publish}, output: [Nothing more., Resumed session]}

  - card: {name: stock, title: Count the stock, tenant: acme}
    in: shop
  - name: card-in-folder
    dispatch: stock
    script:
      - call: terminal
        args: {command: 'echo "$HERMES_TENANT on $(git branch --show-current)" > who.txt'}
      - call: kanban_comment
        args: {task_id: "{{stock}}", body: Counted twice.}
      - call: kanban_complete
        args: {summary: Counted.}
    expect: {status: done, comments: counted twice, files: {who.txt: acme on menu}}
