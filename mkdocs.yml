site_name: Sheliak
site_description: A gameplay framework for Python
# So that the site can be read straight from its folder.
use_directory_urls: false
hooks: [docs/site_hooks.py]
exclude_docs: |
  *.py
  __pycache__/
not_in_nav: |
  /reference/*.md
watch: [examples]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.indexes, navigation.tabs, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Light }

markdown_extensions:
  - toc: { permalink: true }
  - pymdownx.highlight
  - pymdownx.superfences:
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:pymdownx.superfences.fence_code_format

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Start:
      - index.md
      - new_game.md
      - tutorial.md
      - files/examples/README.md
      - experiences.md
  - Make a game:
      - Rules:
          - python.md
          - gameplay.md
          - abilities.md
          - spells.md
          - phases.md
          - weapons.md
          - hitboxes.md
          - saves.md
      - The world:
          - maps.md
          - levels.md
          - movement.md
          - usables.md
      - The player:
          - input.md
          - hud.md
      - Opponents:
          - bots.md
          - ai.md
          - guards.md
          - navigation.md
  - Train and measure:
      - agents.md
  - Play online:
      - online.md
      - hosting.md
      - replays.md
      - network.md
      - replication.md
  - Test and debug:
      - checking.md
      - hot_reload.md
      - why.md
      - testing.md
      - batches.md
      - debug_view.md
  - Animate:
      - characters.md
      - own_character.md
      - clips.md
      - importing.md
      - matching.md
      - interactions.md
      - greetings.md
      - motion_tools.md
  - Play:
      - games.md
      - arena.md
      - ninja.md
      - plaza.md
      - settings.md
  - Look up:
      - commands.md
      - Reference: reference/index.md
      - architecture.md
      - glossary.md
      - development.md
