/* character.cpp, in C: cc character.c $(pkg-config --cflags --libs rigor-runtime) */
#include <rigor/rigor.h>
#include <stdio.h>
#include <stdlib.h>

static void check(rigor_status status) {
  if (status != RIGOR_OK) fprintf(stderr, "%s\n", rigor_error_message()), exit(2);
}

static int32_t ground_under(void* physics, const double point[3], double* height, float normal[3]) {
  (void)physics; /* Cast a ray here. */
  *height = point[2] / 10, normal[2] = -0.1F;
  return 1;
}

int main(int argc, char** argv) {
  static char bytes[1 << 24];
  static float mask[1024], palette[1024 * RIGOR_PALETTE_3X4];
  FILE* file = argc > 1 ? fopen(argv[1], "rb") : NULL;
  if (!file) return fputs("usage: character HERO.rig\n", stderr), 2;
  rigor_rig* rig;
  rigor_rig_counts counts;
  uint32_t chest, crossarms;
  check(rigor_rig_open(bytes, fread(bytes, 1, sizeof bytes, file), NULL, &rig));
  check(rigor_rig_count(rig, &counts) || rigor_rig_find_joint(rig, "Spine2", &chest) ||
        rigor_rig_subtree_mask(rig, chest, mask, 1024));

  const char* gaits[] = {"crossarms", "walk", "jog", "run"};
  const rigor_blend_space move = {"move", gaits, 4, RIGOR_BY_SPEED, NULL}; /* It is motion 0. */
  const rigor_motions_options set = {&move, 1, &(rigor_mask){mask, counts.joints}, 1, NULL, 0};
  const rigor_play_options once = {1, RIGOR_ONCE, .speed = 2, .transition = 0.25F, .weight = 1};
  rigor_motions* motions;
  rigor_player* player;
  rigor_workspace* workspace;
  check(rigor_motions_create(rig, &set, &motions) || rigor_player_create(motions, &player) ||
        rigor_motions_find(motions, "crossarms", &crossarms) ||
        rigor_workspace_create(rig, &workspace) || rigor_player_play(player, 0, NULL));

  for (int frame = 0; frame < 720; ++frame) {
    const float speed = frame < 60 || frame >= 660 ? 0 : frame < 240 ? 1.2F : 4; /* The stick. */
    check(rigor_player_set_blend(player, speed, 0, 0, 0.5F));
    if (frame == 300) check(rigor_player_play(player, crossarms, &once));
    if (frame / 60 == 8) check(rigor_player_turn(player, 3.14159265F / 60));

    rigor_place place;
    rigor_event events[8];
    size_t count = 0;
    check(rigor_players_advance(&player, 1, 1.0F / 60, workspace) ||
          rigor_player_place(player, &place) || rigor_player_events(player, events, 8, &count));
    ground_under(NULL, place.translation, &place.translation[1], (float[3]){0, 1, 0});
    check(rigor_player_set_place(player, &place) ||
          rigor_players_animate(&player, 1, workspace, &(rigor_ground){ground_under, NULL}, 0,
                                RIGOR_PALETTE_3X4, palette, sizeof palette / sizeof *palette));
    for (const rigor_event* event = events; event < events + count; ++event)
      printf("frame %d: %.*s at z = %g\n", frame, (int)event->name.size, event->name.data,
             place.translation[2]);
  }
  rigor_layer_status arms;
  check(rigor_player_layer(player, 1, &arms));
  printf("Its arms are %s.\n", arms.has_ended ? "free" : "folded");
  rigor_player_destroy(player), rigor_motions_destroy(motions);
  rigor_workspace_destroy(workspace), rigor_rig_destroy(rig), fclose(file);
}
