anyorder_add_model(mahjong SOURCES
    mahjong.c checks.c messages.c rules.c runtime.c
    gc.c mc.c ps.c scene.c
    client/client.c client/requests.c client/screen.c client/view.c
    game/hand.c game/moves.c game/table.c game/wall.c
    gs/gs.c gs/seats.c gs/settlements.c gs/wallets.c)
