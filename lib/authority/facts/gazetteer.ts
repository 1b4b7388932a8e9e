// Places that the fact check knows by name, as `Chinese:English`.

function pairs(list: string): Map<string, string> {
  return new Map(
    list.trim().split(/\s+/).map((pair) => pair.replace("_", " ").split(":") as [string, string]),
  );
}

/** Large cities. */
export const CITIES: ReadonlyMap<string, string> = pairs(`
  北京:Beijing 上海:Shanghai 天津:Tianjin 重庆:Chongqing 广州:Guangzhou 深圳:Shenzhen 杭州:Hangzhou
  南京:Nanjing 苏州:Suzhou 成都:Chengdu 武汉:Wuhan 西安:Xi'an 长沙:Changsha 郑州:Zhengzhou
  青岛:Qingdao 济南:Jinan 合肥:Hefei 福州:Fuzhou 厦门:Xiamen 宁波:Ningbo 无锡:Wuxi 常州:Changzhou
  东莞:Dongguan 佛山:Foshan 珠海:Zhuhai 惠州:Huizhou 昆明:Kunming 贵阳:Guiyang 南宁:Nanning
  南昌:Nanchang 沈阳:Shenyang 大连:Dalian 长春:Changchun 哈尔滨:Harbin 石家庄:Shijiazhuang
  太原:Taiyuan 兰州:Lanzhou 西宁:Xining 银川:Yinchuan 乌鲁木齐:Urumqi 呼和浩特:Hohhot 拉萨:Lhasa
  海口:Haikou 三亚:Sanya 温州:Wenzhou 绍兴:Shaoxing 嘉兴:Jiaxing 金华:Jinhua 南通:Nantong
  徐州:Xuzhou 扬州:Yangzhou 昆山:Kunshan 泉州:Quanzhou 烟台:Yantai 洛阳:Luoyang
  香港:Hong_Kong 澳门:Macau 台北:Taipei
`);

/** Districts and quarters of the largest cities that are often named without 区. */
export const DISTRICTS: ReadonlyMap<string, string> = pairs(`
  浦东:Pudong 徐汇:Xuhui 静安:Jing'an 黄浦:Huangpu 长宁:Changning 普陀:Putuo 虹口:Hongkou 杨浦:Yangpu
  闵行:Minhang 宝山:Baoshan 嘉定:Jiading 松江:Songjiang 青浦:Qingpu 奉贤:Fengxian 陆家嘴:Lujiazui
  朝阳:Chaoyang 海淀:Haidian 丰台:Fengtai 通州:Tongzhou 昌平:Changping 国贸:Guomao 三里屯:Sanlitun
  中关村:Zhongguancun 天河:Tianhe 越秀:Yuexiu 海珠:Haizhu 番禺:Panyu 福田:Futian 南山:Nanshan
  罗湖:Luohu 宝安:Bao'an 龙岗:Longgang 西湖:Xihu 滨江:Binjiang 余杭:Yuhang 萧山:Xiaoshan 拱墅:Gongshu
`);

/** A place's name without its 市, 区 or 店, where that leaves a name. */
export function stem(name: string): string {
  return name.replace(/(?<=..)(新区|[市区县店])$/, "");
}

/** The name of a place in the other language, if it is known. */
export function translated(name: string): string | undefined {
  const known = [...CITIES, ...DISTRICTS];
  return known.find(([zh]) => zh === stem(name))?.[1] ??
    known.find(([, en]) => en.toLowerCase() === name.toLowerCase())?.[0];
}
