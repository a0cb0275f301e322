- id: red-braised-pork
  title: 红烧肉 | Red-braised pork belly
  cuisine: [chinese]
  servings: 3
  minutes: 80
  ingredients:
    - 五花肉 | pork belly | 500 g
    - 冰糖 | rock sugar | 25 g
    - 生抽 | light soy sauce | 30 ml
    - 老抽 | dark soy sauce | 10 ml
    - 料酒 | Shaoxing wine | 30 ml
    - 姜 | ginger | 15 g
    - 八角 | star anise | 2 piece
    - 水 | water | 500 ml
  steps:
    - 五花肉切 3 厘米见方的块，冷水下锅煮开，捞出擦干。 | Cut the pork into 3 cm cubes, bring to the boil from cold water, then drain and dry it.
    - 中火把肉煎到四面微黄，倒出多余的油，加冰糖炒到琥珀色。 | Brown the pork over medium heat, pour off the spare fat, add the sugar and stir until amber.
    - 加料酒、生抽、老抽、姜片、八角和水，盖盖小火炖 60 分钟，再开盖大火收汁。 | Add the wine, both soy sauces, sliced ginger, star anise and water. Cover and simmer for 60 minutes, then boil uncovered until glossy.

- id: pepper-pork
  title: 青椒肉丝 | Shredded pork with green pepper
  cuisine: [chinese, hunan]
  servings: 2
  minutes: 20
  ingredients:
    - 猪里脊 | pork tenderloin | 200 g
    - 青椒 | green bell pepper | 2 piece
    - 生抽 | light soy sauce | 15 ml
    - 玉米淀粉 | cornstarch | 5 g
    - 大蒜 | garlic | 2 clove
    - 食用油 | cooking oil | 20 ml
    - 盐 | salt | 2 g
  steps:
    - 里脊切丝，用生抽和玉米淀粉抓匀，腌 10 分钟。青椒切丝，大蒜切片。 | Shred the pork, toss with the soy sauce and cornstarch and leave for 10 minutes. Shred the peppers and slice the garlic.
    - 油烧热，把肉丝炒到完全变色，盛出。 | Heat the oil, stir-fry the pork until no pink is left, and lift it out.
    - 下大蒜和青椒炒 2 分钟，倒回肉丝，加盐炒匀。 | Fry the garlic and peppers for 2 minutes, return the pork and toss with the salt.

- id: sweet-sour-ribs
  title: 糖醋排骨 | Sweet and sour ribs
  cuisine: [chinese]
  servings: 3
  minutes: 60
  ingredients:
    - 排骨 | pork ribs | 600 g
    - 白糖 | sugar | 40 g
    - 香醋 | black vinegar | 45 ml
    - 生抽 | light soy sauce | 30 ml
    - 姜 | ginger | 10 g
    - 食用油 | cooking oil | 15 ml
    - 水 | water | 400 ml
    - 白芝麻 | sesame seeds | 5 g | optional
  steps:
    - 排骨冷水下锅煮开，捞出擦干，用油煎到微黄。 | Bring the ribs to the boil from cold water, drain, dry and brown them in the oil.
    - 加姜片、白糖、生抽、大半的香醋和水，盖盖小火炖 40 分钟。 | Add sliced ginger, the sugar, soy sauce, water and most of the vinegar. Cover and simmer for 40 minutes.
    - 大火收到汤汁浓稠，淋入剩下的香醋翻匀。 | Boil until the sauce is sticky, then stir in the rest of the vinegar.

- id: kung-pao-chicken
  title: 宫保鸡丁 | Kung pao chicken
  cuisine: [chinese, sichuan]
  servings: 2
  minutes: 25
  ingredients:
    - 鸡胸肉 | chicken breast | 300 g
    - 花生 | peanuts | 40 g
    - 干辣椒 | dried chili | 6 piece
    - 花椒 | Sichuan peppercorns | 2 g
    - 小葱 | scallion | 3 根
    - 生抽 | light soy sauce | 20 ml
    - 香醋 | black vinegar | 15 ml
    - 白糖 | sugar | 12 g
    - 玉米淀粉 | cornstarch | 8 g
    - 食用油 | cooking oil | 25 ml
  steps:
    - 鸡胸肉切丁，用一半生抽和一半玉米淀粉抓匀。另一半与香醋、白糖调成碗汁。 | Dice the chicken and toss with half the soy sauce and cornstarch. Mix the other half with the vinegar and sugar.
    - 小火用油把花生炒香盛出，再下干辣椒和花椒炒香。 | Toast the peanuts in the oil over low heat and lift them out, then fry the chilies and peppercorns until fragrant.
    - 转大火把鸡丁炒到熟透，加葱段和碗汁炒到浓稠，拌入花生。 | Stir-fry the chicken over high heat until cooked through. Add the scallions and sauce, let it thicken and stir in the peanuts.

- id: cola-wings
  title: 可乐鸡翅 | Cola chicken wings
  cuisine: [chinese]
  servings: 2
  minutes: 35
  ingredients:
    - 鸡翅 | chicken wings | 8 piece
    - 可乐 | cola | 330 ml
    - 生抽 | light soy sauce | 25 ml
    - 姜 | ginger | 10 g
    - 食用油 | cooking oil | 10 ml
  steps:
    - 鸡翅两面各划两刀，擦干，用油煎到两面金黄。 | Slash the wings on both sides, dry them and fry in the oil until golden.
    - 加姜片、生抽和可乐，煮开后小火煮 20 分钟。 | Add sliced ginger, the soy sauce and cola, and simmer for 20 minutes.
    - 大火收汁，不停翻动，别让锅底焦掉。 | Boil down to a glaze, turning the wings so that they do not catch.

- id: chicken-potato-stew
  title: 土豆炖鸡 | Chicken and potato stew
  cuisine: [chinese]
  servings: 3
  minutes: 45
  ingredients:
    - 鸡腿肉 | chicken thigh | 500 g
    - 土豆 | potato | 2 piece
    - 胡萝卜 | carrot | 1 根
    - 姜 | ginger | 10 g
    - 食用油 | cooking oil | 15 ml
    - 盐 | salt | 6 g
    - 水 | water | 400 ml
  steps:
    - 鸡腿肉、土豆和胡萝卜切成大块，姜切片。 | Cut the chicken, potatoes and carrot into large pieces and slice the ginger.
    - 油烧热，把鸡块和姜煎到金黄，加水和盐，盖盖小火炖 10 分钟。 | Brown the chicken with the ginger in the oil. Add the water and salt, cover and simmer for 10 minutes.
    - 加土豆和胡萝卜再炖 20 分钟，开盖把汤收浓。 | Add the potatoes and carrot, simmer for 20 minutes more, then uncover and let the liquid thicken.

- id: steamed-chicken-shiitake
  title: 香菇蒸鸡 | Steamed chicken with shiitake
  cuisine: [chinese, cantonese]
  servings: 2
  minutes: 40
  ingredients:
    - 鸡腿肉 | chicken thigh | 350 g
    - 香菇 | shiitake mushrooms | 100 g
    - 姜 | ginger | 10 g
    - 生抽 | light soy sauce | 20 ml
    - 玉米淀粉 | cornstarch | 6 g
    - 小葱 | scallion | 1 根 | optional
  steps:
    - 鸡腿肉切小块，与姜丝、生抽和玉米淀粉拌匀，腌 15 分钟。 | Cut the chicken small, mix with shredded ginger, the soy sauce and cornstarch, and leave for 15 minutes.
    - 香菇切片铺在盘底，鸡块平铺在上面。 | Slice the mushrooms onto a plate and spread the chicken over them in one layer.
    - 水开后大火蒸 18 分钟，到鸡肉熟透。 | Steam over high heat for 18 minutes, until the chicken is cooked through.

- id: tomato-beef-stew
  title: 番茄炖牛腩 | Beef stewed with tomatoes
  cuisine: [chinese]
  servings: 4
  minutes: 120
  ingredients:
    - 牛腩 | beef brisket | 700 g
    - 番茄 | tomato | 4 piece
    - 洋葱 | onion | 1 piece
    - 姜 | ginger | 15 g
    - 食用油 | cooking oil | 20 ml
    - 盐 | salt | 8 g
    - 水 | water | 700 ml
  steps:
    - 牛腩切块，冷水下锅煮开，捞出洗净。番茄和洋葱切块。 | Cube the beef, bring it to the boil from cold water and rinse. Chop the tomatoes and onion.
    - 用油炒软洋葱、姜片和一半番茄，加牛腩和水，盖盖小火炖 90 分钟。 | Soften the onion, sliced ginger and half the tomatoes in the oil. Add the beef and water, cover and simmer for 90 minutes.
    - 加剩下的番茄和盐，开盖再炖 15 分钟。 | Add the other tomatoes and the salt, and simmer uncovered for 15 minutes.

- id: beef-broccoli
  title: 西兰花炒牛肉 | Beef and broccoli
  cuisine: [chinese, cantonese]
  servings: 2
  minutes: 25
  ingredients:
    - 牛肉 | beef | 250 g
    - 西兰花 | broccoli | 300 g
    - 大蒜 | garlic | 2 clove
    - 蚝油 | oyster sauce | 15 ml
    - 生抽 | light soy sauce | 10 ml
    - 玉米淀粉 | cornstarch | 6 g
    - 食用油 | cooking oil | 25 ml
  steps:
    - 牛肉逆着纹理切薄片，用生抽和玉米淀粉腌 10 分钟。 | Slice the beef thinly across the grain and leave it in the soy sauce and cornstarch for 10 minutes.
    - 西兰花掰成小朵，焯 1 分钟后沥干。 | Break up the broccoli, blanch it for 1 minute and drain.
    - 油烧热，大火把牛肉和蒜片炒到变色，加西兰花和蚝油炒匀。 | Sear the beef and sliced garlic in the hot oil, then toss with the broccoli and oyster sauce.

- id: cumin-lamb
  title: 孜然羊肉 | Cumin lamb
  cuisine: [chinese, xinjiang]
  servings: 2
  minutes: 20
  ingredients:
    - 羊肉 | lamb | 300 g
    - 洋葱 | onion | 0.5 piece
    - 孜然 | cumin | 8 g
    - 食用油 | cooking oil | 20 ml
    - 盐 | salt | 3 g
    - 香菜 | cilantro | 15 g | optional
  steps:
    - 羊肉切薄片，加盐抓匀。洋葱切丝。 | Slice the lamb thinly and rub in the salt. Slice the onion.
    - 油烧到很热，把羊肉摊开，煎炒到边缘焦黄。 | Get the oil very hot, spread out the lamb and fry until its edges brown.
    - 加洋葱和孜然，再炒 2 分钟。 | Add the onion and cumin and stir-fry for 2 minutes.

- id: lemon-roast-chicken
  title: 柠檬烤鸡腿 | Lemon roast chicken thighs
  cuisine: [western]
  servings: 4
  minutes: 55
  ingredients:
    - 鸡腿肉 | chicken thigh | 800 g
    - 土豆 | potato | 4 piece
    - 柠檬 | lemon | 1 piece
    - 大蒜 | garlic | 4 clove
    - 橄榄油 | olive oil | 30 ml
    - 盐 | salt | 9 g
    - 黑胡椒 | black pepper | 1 g
  steps:
    - 烤箱预热到 200°C。土豆切角，大蒜拍裂，柠檬挤汁。 | Heat the oven to 200°C. Cut the potatoes into wedges, crush the garlic and squeeze the lemon.
    - 所有材料在烤盘里拌匀，鸡皮朝上摆好。 | Toss everything in a roasting tin and turn the chicken skin side up.
    - 烤 40 分钟，到鸡肉中心达到 74°C。 | Roast for 40 minutes, until the centre of the chicken reaches 74°C.

- id: steamed-pork-patty
  title: 清蒸肉饼 | Steamed pork patty
  cuisine: [chinese, cantonese]
  servings: 2
  minutes: 25
  ingredients:
    - 猪肉末 | ground pork | 250 g
    - 姜 | ginger | 5 g
    - 玉米淀粉 | cornstarch | 8 g
    - 盐 | salt | 3 g
    - 水 | water | 40 ml
  steps:
    - 姜切末，与猪肉末、盐、玉米淀粉和水朝一个方向搅到发黏。 | Mince the ginger and stir it with the pork, salt, cornstarch and water until sticky.
    - 在深盘里摊成 1.5 厘米厚的饼。 | Pat it out 1.5 cm thick in a deep plate.
    - 水开后蒸 15 分钟，到中心熟透。 | Steam for 15 minutes, until cooked in the centre.

- id: pan-seared-steak
  title: 黑椒牛排 | Pan-seared steak
  cuisine: [western]
  servings: 2
  minutes: 20
  ingredients:
    - 牛排 | beef steak | 400 g
    - 黄油 | butter | 20 g
    - 大蒜 | garlic | 2 clove
    - 食用油 | cooking oil | 10 ml
    - 盐 | salt | 4 g
    - 黑胡椒 | black pepper | 2 g
  steps:
    - 牛排擦干，两面抹上盐和黑胡椒。 | Dry the steaks and season both sides with the salt and black pepper.
    - 油烧到很热，每面煎 3 分钟左右，最后加黄油和拍裂的大蒜，舀起淋在肉上。 | Sear in very hot oil for about 3 minutes a side. Add the butter and crushed garlic at the end and baste.
    - 静置 5 分钟再切。 | Rest for 5 minutes before slicing.

- id: chicken-schnitzel
  title: 香酥鸡排 | Crispy chicken cutlets
  cuisine: [western]
  servings: 4
  minutes: 30
  ingredients:
    - 鸡胸肉 | chicken breast | 600 g
    - 面粉 | flour | 40 g
    - 鸡蛋 | egg | 1 piece
    - 面包糠 | breadcrumbs | 120 g
    - 橄榄油 | olive oil | 60 ml
    - 盐 | salt | 5 g
    - 柠檬 | lemon | 1 piece | optional
  steps:
    - 鸡胸肉横片开，敲成薄片，撒盐。 | Slice the breasts in half through their thickness, pound them thin and salt them.
    - 依次裹上面粉、蛋液和面包糠。 | Coat them in flour, beaten egg and breadcrumbs, in that order.
    - 中火每面煎约 4 分钟，煎到金黄、中心达到 74°C。 | Fry over medium heat for about 4 minutes a side, until golden and 74°C (165°F) inside.

- id: honey-mustard-chicken
  title: 蜂蜜芥末烤鸡 | Honey mustard chicken
  cuisine: [western]
  servings: 4
  minutes: 40
  ingredients:
    - 鸡腿肉 | chicken thigh | 700 g
    - 蜂蜜 | honey | 40 g
    - 黄芥末 | mustard | 40 g
    - 橄榄油 | olive oil | 15 ml
    - 盐 | salt | 5 g
  steps:
    - 烤箱预热到 200°C。把蜂蜜、黄芥末、油和盐调匀。 | Heat the oven to 200°C (400°F). Stir the honey, mustard, oil and salt together.
    - 抹在鸡肉上，平铺在烤盘里。 | Turn the chicken in it and lay it in a baking dish.
    - 烤约 30 分钟，中途刷一次汁，烤到中心 74°C。 | Bake for about 30 minutes, basting once, until it is 74°C (165°F) inside.

- id: pork-chops-apple
  title: 苹果煎猪排 | Pork chops with apples
  cuisine: [western]
  servings: 4
  minutes: 30
  ingredients:
    - 猪排 | pork chop | 4 piece
    - 苹果 | apple | 2 piece
    - 洋葱 | onion | 1 piece
    - 橄榄油 | olive oil | 20 ml
    - 百里香 | thyme | 2 g
    - 盐 | salt | 5 g
    - 水 | water | 100 ml
  steps:
    - 猪排撒盐，每面煎约 4 分钟，煎到中心至少 63°C，取出静置 3 分钟以上。 | Salt the chops and fry for about 4 minutes a side, to at least 63°C (145°F) inside. Rest them for 3 minutes or more.
    - 原锅把洋葱丝、苹果块和百里香炒软。 | Soften the sliced onion and apples with the thyme in the same pan.
    - 加水煮成薄汁，浇在猪排上。 | Add the water, let it bubble down, and spoon it over the chops.

- id: meatballs-tomato
  title: 番茄肉丸 | Meatballs in tomato sauce
  cuisine: [western, italian]
  servings: 4
  minutes: 45
  ingredients:
    - 牛肉末 | ground beef | 500 g
    - 面包糠 | breadcrumbs | 50 g
    - 牛奶 | milk | 60 ml
    - 番茄罐头 | canned tomatoes | 800 g
    - 蒜 | garlic | 2 clove
    - 牛至 | oregano | 2 g
    - 橄榄油 | olive oil | 20 ml
    - 盐 | salt | 6 g
  steps:
    - 面包糠用牛奶泡软，和牛肉末、一半盐拌匀，搓成丸子。 | Moisten the breadcrumbs with the milk, mix with the beef and half the salt, and roll into balls.
    - 用油把丸子煎上色，加蒜末炒香。 | Brown them in the oil, then add the chopped garlic.
    - 加番茄、牛至和剩下的盐，小火煮 20 分钟，煮到丸子中心 71°C。 | Add the tomatoes, oregano and remaining salt. Simmer for 20 minutes, until the meatballs are 71°C (160°F) inside.

- id: beef-burgers
  title: 牛肉汉堡 | Beef burgers
  cuisine: [western, american]
  servings: 4
  minutes: 25
  ingredients:
    - 牛肉末 | ground beef | 560 g
    - 汉堡胚 | burger bun | 4 piece
    - 番茄 | tomato | 1 piece
    - 洋葱 | onion | 1/2 piece
    - 橄榄油 | olive oil | 10 ml
    - 盐 | salt | 5 g
    - 切达奶酪 | cheddar | 80 g | optional
  steps:
    - 牛肉末分份压成饼，两面撒盐。 | Press the beef into a patty for each person, and salt both sides.
    - 中大火每面煎 4 到 5 分钟，煎到中心 71°C。 | Fry over medium-high heat for 4 to 5 minutes a side, until 71°C (160°F) inside.
    - 汉堡胚烤热，夹入肉饼、番茄片和洋葱圈。 | Toast the buns and fill them with the patties and sliced tomato and onion.

- id: lamb-chops-rosemary
  title: 迷迭香煎羊排 | Rosemary lamb chops
  cuisine: [western, mediterranean]
  servings: 4
  minutes: 25
  ingredients:
    - 羊排 | lamb chops | 800 g
    - 迷迭香 | rosemary | 3 g
    - 蒜 | garlic | 3 clove
    - 橄榄油 | olive oil | 20 ml
    - 盐 | salt | 6 g
  steps:
    - 羊排抹上油、蒜末、迷迭香和盐，放 10 分钟。 | Rub the chops with the oil, chopped garlic, rosemary and salt, and leave for 10 minutes.
    - 大火每面煎 3 到 4 分钟，煎到中心至少 63°C，静置 3 分钟再上桌。 | Sear for 3 to 4 minutes a side, to at least 63°C (145°F) inside, and rest for 3 minutes.

- id: beef-stew
  title: 西式炖牛肉 | Beef and carrot stew
  cuisine: [western]
  servings: 4
  minutes: 130
  ingredients:
    - 牛腩 | stewing beef | 700 g
    - 胡萝卜 | carrot | 3 piece
    - 洋葱 | onion | 1 piece
    - 番茄膏 | tomato paste | 30 g
    - 百里香 | thyme | 2 g
    - 橄榄油 | olive oil | 20 ml
    - 盐 | salt | 8 g
    - 水 | water | 700 ml
  steps:
    - 牛肉切块擦干，分批煎上色。 | Cube the beef, pat it dry and brown it in batches.
    - 加洋葱和番茄膏炒香，加水、百里香和盐，盖盖小火炖 75 分钟。 | Stir in the onion and tomato paste, add the water, thyme and salt, cover and simmer for 75 minutes.
    - 加胡萝卜块，开盖再炖 30 分钟，炖到肉软汁浓。 | Add the carrots and simmer uncovered for 30 minutes, until the beef is tender.
